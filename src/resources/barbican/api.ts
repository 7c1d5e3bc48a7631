import { fail } from '../../document/index.ts';
import { type Cloud, CloudError, type Route, unlessMissing } from '../../openstack/index.ts';
import type { ListedObject } from '../kit/index.ts';
import { type Context, type Fields, isUuid, type Lifecycle, type NamedObject } from '../kit/index.ts';

type Noun = 'secret' | 'container' | 'order';

export interface BarbicanObject extends Fields {
  readonly status: string;
  readonly name?: string | null;
  /** The settings of an order. */
  readonly meta?: { readonly name?: string | null };
}

interface NameProps {
  readonly name: string | undefined;
}

type BarbicanHandlers<P> = Required<
  Pick<
    Lifecycle<P, BarbicanObject, undefined>,
    'read' | 'create' | 'find' | 'naturalKey' | 'list' | 'finish' | 'delete' | 'fault'
  >
>;

/** Barbican's ids are URLs. Only the last segment is used, so that no reference can lead away from the catalog's endpoint. */
function routeTo(noun: Noun, reference: string): Route {
  return [`${noun}s`, reference.slice(reference.lastIndexOf('/') + 1)];
}

export function fetchObject(cloud: Cloud, noun: Noun, reference: string): Promise<BarbicanObject> {
  return cloud.keyManager.get(routeTo(noun, reference), { accept: 'application/json' });
}

/** The secret's payload, or null if it has none. */
export async function payloadOf(cloud: Cloud, reference: string): Promise<string | null> {
  const { content_types } = await fetchObject(cloud, 'secret', reference);
  const accept = (content_types as { default?: string } | undefined)?.default;
  return accept
    ? cloud.keyManager.get([...routeTo('secret', reference), 'payload'], { accept, raw: true })
    : null;
}

/** The payload of the secret that has this name, id or URL. */
export async function readBarbicanSecret(cloud: Cloud, given: string): Promise<string> {
  const isReference = isUuid(given.slice(given.lastIndexOf('/') + 1));
  return (await payloadOf(cloud, isReference ? given : await secretNamed(cloud, given))) ?? '';
}

async function secretNamed(cloud: Cloud, name: string): Promise<string> {
  const listed = await cloud.keyManager.list<BarbicanObject>(['secrets'], 'secrets', {
    query: { limit: 100, name },
  });
  // Barbican takes the name as a pattern.
  const [first, ...others] = listed.filter((one) => one.name === name);
  if (!first) fail('not-found', `Barbican has no secret "${name}" in this project.`);
  if (others.length > 0)
    fail('ambiguous-name', `Barbican has several secrets called "${name}".`, { hint: 'Give the id of one.' });
  return String(first.secret_ref);
}

/** What has registered itself as a user of a secret or, with a name and a URL, of a container. */
interface Consumer {
  readonly service?: string;
  readonly resource_type?: string;
  readonly resource_id?: string;
  readonly name?: string;
  readonly URL?: string;
}

/** The objects that stop working without this one, such as an encrypted image. Barbican would delete it all the same. */
export async function consumersOf(cloud: Cloud, noun: Noun, reference: string): Promise<NamedObject[]> {
  const consumers = await cloud.keyManager
    .list<Consumer>([...routeTo(noun, reference), 'consumers'], 'consumers')
    .catch((error: unknown) => {
      // An older Barbican has no consumers of secrets, and a policy may hide them.
      if (error instanceof CloudError && [403, 404, 405].includes(error.facts.status ?? 0)) return [];
      throw error;
    });
  return consumers.map(({ service, resource_type, resource_id, name, URL = '' }) =>
    resource_id
      ? { id: resource_id, label: `${resource_type} ${resource_id} of the ${service} service` }
      : { id: URL.slice(URL.lastIndexOf('/') + 1), label: `${name} ${URL}` },
  );
}

/** A container's secrets, by their names. */
export function secretsIn({ secret_refs = [] }: BarbicanObject): Record<string, string> {
  const entries = secret_refs as readonly { name: string; secret_ref: string }[];
  return Object.fromEntries(entries.map(({ name, secret_ref }) => [name, secret_ref]));
}

/** Barbican's objects cannot be updated and have no description to hold the token, so `find` searches by name. */
export function barbicanHandlers<P extends NameProps>(
  noun: Noun,
  bodyOf: (props: P, name: string) => Fields,
): BarbicanHandlers<P> {
  const nameOf = (context: Context, { name }: P): string => name || context.physicalName();
  const fault = ({ status, error_reason }: BarbicanObject): string | undefined =>
    status === 'ERROR'
      ? `Barbican reports its status as ERROR: ${error_reason ?? 'it gives no reason'}.`
      : undefined;

  async function list(cloud: Cloud, named?: string): Promise<ListedObject[]> {
    const query = { limit: 100, name: named };
    const all = await cloud.keyManager.list<BarbicanObject>([`${noun}s`], `${noun}s`, { query });
    return all.map((one) => {
      const [id, name] = [String(one[`${noun}_ref`]), String((one.meta ?? one).name ?? '')];
      return { id, name, label: `${noun} ${name || id}` };
    });
  }

  return {
    read: ({ cloud }, { id }) => unlessMissing(fetchObject(cloud, noun, id)),
    fault,
    async create(context, props) {
      const made = await context.cloud.keyManager.post<Fields>(
        [`${noun}s`],
        bodyOf(props, nameOf(context, props)),
      );
      return String(made[`${noun}_ref`]);
    },
    naturalKey: nameOf,
    list,
    async find(context, props) {
      const name = nameOf(context, props);
      const all = await list(context.cloud, noun === 'order' ? undefined : name);
      return all.filter((one) => one.name === name).map(({ id }) => id);
    },
    async finish(context, { id }) {
      await context.waitFor(`the ${noun} ${id} to become active`, async () => {
        const live = await fetchObject(context.cloud, noun, id);
        const reason = fault(live);
        return reason
          ? fail('resource-in-error', `The ${noun} ${id} is broken: ${reason}`)
          : live.status === 'ACTIVE';
      });
    },
    async delete({ cloud }, { id }) {
      await unlessMissing(cloud.keyManager.delete(routeTo(noun, id)));
    },
  };
}
