import { existsSync } from 'node:fs';
import { homedir } from 'node:os';
import { join, resolve } from 'node:path';
import { child, keyText, type Node, parseDocument, readSource, toText } from '../document/index.ts';

export type Environment = Readonly<Record<string, string | undefined>>;

/** Settings by their name in clouds.yaml, with those under `auth` beside the rest. */
export type Options = Readonly<Record<string, string>>;

/** The clouds that `clouds.yaml`, `secure.yaml` and `clouds-public.yaml` describe together. */
export class ConfigFiles {
  /** Where `clouds.yaml` was found. */
  readonly path: string | undefined;
  readonly #layers: readonly (Node | undefined)[];

  constructor(private readonly env: Environment) {
    this.path = locate('clouds', env, env.OS_CLIENT_CONFIG_FILE);
    const paths = [this.path, locate('secure', env, env.OS_CLIENT_SECURE_FILE)];
    this.#layers = paths.map((path) => child(load(path), 'clouds'));
  }

  get cloudNames(): string[] {
    return [...new Set(this.#layers.flatMap((layer) => entries(layer).map(([name]) => name)))];
  }

  options(cloud: string, wantedRegion: string | undefined): Options {
    const own = this.#layers.map((layer) => named(layer, cloud));
    const { profile } = merge(own);
    const vendors = profile ? child(load(locate('clouds-public', this.env)), 'public-clouds') : undefined;
    const layers = [named(vendors, profile), ...own];

    const regions = regionsOf(layers.map((layer) => child(layer, 'regions')).findLast(Boolean));
    const region = wantedRegion || merge(layers).region_name || [...regions.keys()][0];
    return region ? { ...merge([...layers, regions.get(region)]), region_name: region } : merge(layers);
  }
}

function locate(stem: string, env: Environment, chosen?: string): string | undefined {
  if (chosen) return chosen;
  const home = join(env.HOME ?? homedir(), '.config');
  const folders = [
    '.',
    join(env.XDG_CONFIG_HOME || home, 'openstack'),
    join(home, 'openstack'),
    '/etc/openstack',
  ];
  return folders
    .flatMap((folder) => ['yaml', 'yml', 'json'].map((suffix) => resolve(folder, `${stem}.${suffix}`)))
    .find((path) => existsSync(path));
}

function load(path: string | undefined): Node | undefined {
  return path === undefined ? undefined : parseDocument(readSource(path));
}

function entries(node: Node | undefined): [string, Node][] {
  return node?.kind === 'map' ? [...node.entries].map(([key, { value }]) => [keyText(key), value]) : [];
}

function named(node: Node | undefined, name: string | undefined): Node | undefined {
  return entries(node).find(([key]) => key === name)?.[1];
}

/**
 * A scalar's text as it was written, so that YAML does not turn a password such as `0123` or `no` into
 * another.
 */
function textOf(node: Node | undefined): string | undefined {
  return node?.kind === 'scalar' && node.value !== null ? (node.spelling ?? toText(node.value)) : undefined;
}

function merge(layers: readonly (Node | undefined)[]): Options {
  const options: Record<string, string> = {};
  for (const [key, node] of layers.flatMap((layer) => [
    ...entries(layer),
    ...entries(child(layer, 'auth')),
  ])) {
    const text = textOf(node);
    if (text) options[key.replaceAll('-', '_')] = text;
  }
  return options;
}

/** Each region is a name, or a name with settings of its own. */
function regionsOf(list: Node | undefined): Map<string | undefined, Node | undefined> {
  const items = list?.kind === 'list' ? list.items : [];
  return new Map(items.map((item) => [textOf(child(item, 'name') ?? item), child(item, 'values')]));
}
