import {
  type Check,
  invalid,
  listOf,
  matching,
  metadata,
  nullable,
  oneOf,
  shape,
  text,
  textUpTo,
} from '../core/checks.ts';
import { refuse } from '../core/http.ts';
import type { World } from '../core/world.ts';
import type { Metadata } from '../rows/metadata.ts';
import type { Flavor } from '../rows/nova.ts';
import { keyPairOf } from './key-pairs.ts';

export const name: Check<string> = (value, field) => {
  const given = textUpTo(255, 1)(value, field);
  return given === given.trim() ? given : invalid(field, 'it cannot start or end with a space');
};

export const tags = listOf(matching(/^[^,/]{1,60}$/u, '1 to 60 characters, with no comma or slash'), 50);

export const serverMetadata: Check<Metadata> = (value, field) => {
  const given = metadata(value, field);
  for (const key of Object.keys(given))
    matching(/^[\w:. -]+$/, 'letters, digits and "-_:. "')(key, 'a metadata key');
  return Object.keys(given).length > 128 ? refuse(403, 'Quota exceeded for metadata items: 128.') : given;
};

const base64: Check<string> = (value, field) =>
  matching(/^[A-Za-z0-9+/\s]*={0,2}\s*$/, 'base64')(textUpTo(65535)(value, field), field);

export const userData = nullable(base64);
export const personality = listOf(shape({ path: text, contents: base64 }));

/** What a create, an update and a rebuild can all set. */
export const LABELS = {
  name,
  description: nullable(text),
  accessIPv4: text,
  accessIPv6: text,
  'OS-DCF:diskConfig': oneOf('AUTO', 'MANUAL'),
};

export function refusePersonality(given: object, version: number): void {
  if ('personality' in given && version >= 57) invalid('personality', 'it was removed in microversion 2.57');
}

export function usableFlavor(world: World, id: unknown): Flavor {
  return world.flavors.get(String(id)) ?? refuse(400, `Flavor ${id} could not be found.`);
}

export function checkImage(world: World, id: string, flavor: Flavor): void {
  const image = world.images.get(id) ?? refuse(400, `Image ${id} could not be found.`);
  if (image.status !== 'active') refuse(400, `Image ${id} is not active.`);
  if (flavor.ram < image.min_ram || (flavor.disk > 0 && flavor.disk < image.min_disk))
    refuse(400, `Flavor ${flavor.name} is too small for image ${id}.`);
}

export function checkKeyPair(world: World, user: string, keyName: string | null | undefined): void {
  if (keyName && !keyPairOf(world, user, keyName)) refuse(400, `The key_name ${keyName} names no key pair.`);
}
