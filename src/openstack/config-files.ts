import { existsSync } from 'node:fs';
import { homedir } from 'node:os';
import { delimiter, join, resolve } from 'node:path';
import { child, fail, keyText, type Node, parseDocument, readSource, toText } from '../document/index.ts';
import { sdkProfile } from './vendor-profiles.ts';

export type Environment = Readonly<Record<string, string | undefined>>;

/** Settings by their name in clouds.yaml, with those under `auth` beside the rest. A list has commas between its items. */
export type Options = Readonly<Record<string, string>>;

/** The older names that the `openstack` client still reads. */
const OLD_NAMES: Readonly<Record<string, string>> = {
  auth_plugin: 'auth_type',
  auth_token: 'token',
  authorization_code: 'code',
  user_name: 'username',
};

/** Today's spelling of a setting's name. */
export function optionName(key: string): string {
  const name = key.replaceAll('-', '_').replace(/endpoint_type$/, 'interface');
  return Object.hasOwn(OLD_NAMES, name) ? (OLD_NAMES[name] as string) : name;
}

export function listIn(text: string): string[] {
  return text.split(',').map((item) => item.trim());
}

export function webAddress(option: string, text: string): URL {
  const url = URL.canParse(text) ? new URL(text) : undefined;
  if (url?.protocol === 'http:' || url?.protocol === 'https:') return url;
  return fail('invalid-cloud-settings', `The setting "${option}" is not a URL.`, {
    hint: 'Write it in full, such as https://cloud.example.org:5000/v3.',
  });
}

export function homeOf(env: Environment): string {
  return env.HOME || homedir();
}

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
    const layers = [profile ? this.#profile(profile) : undefined, ...own];

    const regions = regionsOf(layers.map((layer) => child(layer, 'regions')).findLast(Boolean));
    const region = wantedRegion || listIn(merge(layers).region_name ?? '')[0] || [...regions.keys()][0];
    return region ? { ...merge([...layers, regions.get(region)]), region_name: region } : merge(layers);
  }

  #profile(name: string): Node | undefined {
    const own = child(load(locate('clouds-public', this.env)), 'public-clouds');
    return named(own, name) ?? sdkProfile(name, this.env);
  }
}

function locate(stem: string, env: Environment, chosen?: string): string | undefined {
  if (chosen) return chosen;
  return configFolders(env, process.platform)
    .flatMap((folder) => ['yaml', 'yml', 'json'].map((suffix) => resolve(folder, `${stem}.${suffix}`)))
    .find((path) => existsSync(path));
}

/** Where the `openstack` client looks for its files, in its order. */
export function configFolders(env: Environment, platform: NodeJS.Platform): string[] {
  const { user, site } = platformFolders(env, platform);
  const folders = [user, join(homeOf(env), '.config'), ...site, '/etc'];
  return ['.', ...folders.flatMap((folder) => (folder ? join(folder, 'openstack') : []))];
}

function platformFolders(
  env: Environment,
  platform: NodeJS.Platform,
): { user: string | undefined; site: (string | undefined)[] } {
  if (platform === 'win32') {
    const [user, site] = [env.LOCALAPPDATA, env.PROGRAMDATA].map((root) => root && join(root, 'OpenStack'));
    return { user, site: [site] };
  }
  if (platform === 'darwin') {
    const support = '/Library/Application Support';
    return { user: env.XDG_CONFIG_HOME || join(homeOf(env), support), site: [support] };
  }
  return { user: env.XDG_CONFIG_HOME, site: (env.XDG_CONFIG_DIRS || '/etc/xdg').split(delimiter) };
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
    const text =
      node.kind === 'list' ? node.items.flatMap((item) => textOf(item) ?? []).join(',') : textOf(node);
    if (text) options[optionName(key)] = text;
  }
  return options;
}

/** Each region is a name, or a name with settings of its own. */
function regionsOf(list: Node | undefined): Map<string | undefined, Node | undefined> {
  const items = list?.kind === 'list' ? list.items : [];
  return new Map(items.map((item) => [textOf(child(item, 'name') ?? item), child(item, 'values')]));
}
