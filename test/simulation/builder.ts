import type { Dice } from './dice.ts';
import { drawProperties } from './schema-values.ts';

export const ref = (name: string) => ({ get_resource: name });

export function leftOut(...names: string[]) {
  return Object.fromEntries(names.map((name) => [name, undefined]));
}

/** A stack that is being drawn. */
export class Builder {
  readonly resources: Record<string, { type: string; properties: object; depends_on?: string[] }> = {};
  readonly outputs: Record<string, { value: unknown }> = {};
  /** The first three parts of each subnet's addresses. */
  readonly blocks: Record<string, string> = {};
  readonly #taken = new Set<string>();

  constructor(readonly dice: Dice) {}

  /** Whether subnets change their ranges. A port that names only the network would stay on the old one. */
  get renumbers() {
    return this.dice.fixed.often('renumbers', 1);
  }

  has(...names: string[]) {
    return names.every((name) => name in this.resources);
  }

  add(name: string, type: string, wired: object = {}, depends_on?: string[]) {
    this.resources[name] = { type, properties: drawProperties(this.dice, name, type, wired), depends_on };
  }

  /** Adds the resource `times` in four. */
  maybe(times: number, ...resource: Parameters<Builder['add']>) {
    if (this.dice.often(resource[0], times)) this.add(...resource);
  }

  /** One of the resources that exist. */
  among(key: string, names: string[]) {
    const first = this.dice.pick(key, names);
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
    const host = this.dice.pick(`${key} address`, [undefined, undefined, 201, 202]);
    return this.take(host && `${this.blocks[network]}.${host}`);
  }
}
