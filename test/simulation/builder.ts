import { drawProperties } from './schema-values.ts';
import type { SeededRandom } from './seeded-random.ts';

export const ref = (name: string) => ({ get_resource: name });
export const attribute = (...path: unknown[]) => ({ get_attr: path });
export const param = (...path: string[]) => ({ get_param: path.length === 1 ? path[0] : path });

export function leftOut(...names: string[]) {
  return Object.fromEntries(names.map((name) => [name, undefined]));
}

export interface Resource {
  type: string;
  // biome-ignore lint/suspicious/noExplicitAny: later parts reach into what earlier ones drew.
  properties: Record<string, any>;
  depends_on?: string[];
  deletion_policy?: string;
  metadata?: object;
}

/** Adds to a stack, or alters what earlier parts have added. */
export type Part = (builder: Builder) => void;

/** A stack that is being drawn. */
export class Builder {
  readonly resources: Record<string, Resource> = {};
  readonly parameters: Record<string, object> = {};
  /** The values of the parameters. */
  readonly values: Record<string, unknown> = {};
  /** Nested templates, by name. */
  readonly files: Record<string, object> = {};
  readonly outputs: Record<string, { value: unknown }> = {};
  /** The first three parts of each subnet's addresses. */
  readonly blocks: Record<string, string> = {};
  readonly #taken = new Set<string>();

  constructor(readonly random: SeededRandom) {}

  /** Whether subnets change their ranges. A port that names only the network would stay on the old one. */
  get renumbers() {
    return this.random.fixed.often('renumbers', 1);
  }

  has(...names: string[]) {
    return names.every((name) => name in this.resources);
  }

  add(name: string, type: string, wired: object = {}, depends_on?: string[]) {
    this.resources[name] = { type, properties: drawProperties(this.random, name, type, wired), depends_on };
  }

  /** Adds the resource `times` in four. */
  maybe(times: number, ...resource: Parameters<Builder['add']>) {
    if (this.random.often(resource[0], times)) this.add(...resource);
  }

  /** Adds the resource with no properties but the given ones. */
  put(name: string, type: string, properties: object = {}, depends_on?: string[]) {
    this.resources[name] = { type, properties, depends_on };
  }

  remove(...names: string[]) {
    for (const name of names) delete this.resources[name];
  }

  /** One of the resources that exist. */
  among(key: string, names: string[]) {
    const first = this.random.pick(key, names);
    return [first, ...names].find((name) => this.has(name));
  }

  /** Gives `thing` to the first that asks. */
  take(thing: string | undefined) {
    if (thing === undefined || this.#taken.has(thing)) return undefined;
    this.#taken.add(thing);
    return thing;
  }

  /** Now and then a fixed address, of the few that resources contend for. */
  address(key: string, network: string) {
    const host = this.random.pick(`${key} address`, [undefined, undefined, 201, 202]);
    return this.take(host && `${this.blocks[network]}.${host}`);
  }
}
