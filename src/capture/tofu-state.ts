import { displayName, fail, parseJson, readSource, toPlain, toValue } from '../document/index.ts';

/** One instance of a resource that an OpenTofu or Terraform state manages. */
export interface TofuObject {
  /** Such as `module.app.openstack_compute_instance_v2.web[0]`. */
  readonly address: string;
  readonly type: string;
  /** The address without the type, such as `app web 0`. */
  readonly name: string;
  readonly id: string;
}

const STATE_VERSION = 4;
const PULL = 'Give the output of "tofu state pull".';

type Json = Readonly<Record<string, unknown>>;

/** Reads a state's addresses and ids. A state holds secrets, so no message quotes its attributes. */
export function readTofuState(path: string): TofuObject[] {
  const refuse = (why: string, hint: string = PULL): never =>
    fail('bad-tofu-state', `${displayName(path)} cannot be read as an OpenTofu state: ${why}.`, { hint });
  const maps = (list: unknown, where: string): Json[] =>
    Array.isArray(list) && list.every(isMap) ? list : refuse(`${where} is not a list of maps`);
  const text = (value: unknown, where: string): string =>
    typeof value === 'string' && value !== '' ? value : refuse(`${where} is missing`);

  const state: unknown = toPlain(toValue(parseJson(readSource(path))));
  if (!isMap(state)) return refuse('it is not a map');
  if ('encrypted_data' in state) refuse('it is encrypted');
  if (typeof state.version !== 'number') refuse('it has no "version"');
  if (state.version !== STATE_VERSION)
    refuse(`its version is ${state.version}, and Hearth reads version ${STATE_VERSION}`);

  return maps(state.resources, '"resources"').flatMap((resource, index) => {
    const [type, name] = ['type', 'name'].map((key) =>
      text(resource[key], `the "${key}" of resource ${index + 1}`),
    ) as [string, string];
    if (resource.mode === 'data') return [];
    const module = typeof resource.module === 'string' ? `${resource.module}.` : '';
    const instances = maps(resource.instances, `"instances" of ${module}${type}.${name}`);
    return instances
      .filter(({ deposed }) => !deposed)
      .map(({ index_key: key, attributes }) => {
        const suffix = key === undefined ? '' : `[${JSON.stringify(key)}]`;
        const address = `${module}${type}.${name}${suffix}`;
        const id = isMap(attributes) ? attributes.id : undefined;
        return {
          address,
          type,
          name: `${module.replace(/(?<=^|\.)module\./g, '')} ${name} ${key ?? ''}`,
          id: isOpenStacks({ type }) ? text(id, `the id of ${address}`) : '',
        };
      });
  });
}

export function isOpenStacks({ type }: Pick<TofuObject, 'type'>): boolean {
  return type.startsWith('openstack_');
}

function isMap(value: unknown): value is Json {
  return typeof value === 'object' && value !== null && !Array.isArray(value);
}
