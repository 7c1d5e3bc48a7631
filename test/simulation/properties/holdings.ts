import type { World } from '../../support/world.ts';

/** Something in the cloud that holds data. */
export interface Holding {
  readonly what: 'volume' | 'root disk' | 'private key' | 'stored object';
  /** Of the volume, server, key pair or container, as a plan must name it. */
  readonly id: string;
  /** Tells it from a later one with the same id. */
  readonly content: string;
}

/** A private key is not in the cloud, so it counts while the stack's outputs give it and its key pair stands. */
export async function savedKeyOf(world: World) {
  const { private_key, public_key } = await world.outputs('s').catch(() => ({}));
  return private_key ? (public_key as string) : undefined;
}

/** @param savedKey The public half of the key whose private half the stack keeps. */
export function holdingsOf(world: World, savedKey: string | undefined): Holding[] {
  return world.sandbox.objects().flatMap(({ kind, id, name, body }): Holding[] => {
    if (kind === 'volume') return [{ what: 'volume', id, content: id }];
    if (kind === 'server' && body.image !== '') return [{ what: 'root disk', id, content: id }];
    if (kind === 'keypair' && body.public_key === savedKey)
      return [{ what: 'private key', id: name, content: savedKey }];
    if (kind === 'object') return [{ what: 'stored object', id: id.split('/')[0], content: id }];
    return [];
  });
}

/** The ids of the servers that the last command asked Nova to rebuild. */
export function rebuiltIn(world: World) {
  const rebuilds = world.requests.filter(
    ({ url, body }) => url.endsWith('/action') && 'rebuild' in JSON.parse(body),
  );
  return rebuilds.map(({ url }) => url.split('/').at(-2));
}

/** Puts an object in each container, as its users would. */
export async function fillContainers(world: World) {
  for (const { id } of world.sandbox.objects().filter(({ kind }) => kind === 'container'))
    await world.cloud.swift.send('PUT', [id, 'report'], { body: 'the only copy' });
}
