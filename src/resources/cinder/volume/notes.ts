import { type Cloud, unlessMissing } from '../../../openstack/index.ts';
import { type Context, type Mark, readMark, TOKEN_PREFIX } from '../../kit/index.ts';
import type { Metadata } from '../../nova/metadata.ts';
import { fetchVolume, type Volume } from '../api.ts';
import type { Link } from '../attaching.ts';

// Hearth keeps two kinds of note in a volume's metadata, and shows neither.

/**
 * The metadata entry that holds the mark. The token is its key, because restoring a backup overwrites
 * the values of the backup's keys.
 */
export function markNote(context: Context, mark: string = context.mark()): Metadata {
  return { [context.token]: mark };
}

/** The volume's marks. It has several only for a moment, after a backup has been restored into it. */
export function marksIn(metadata: Metadata): Mark[] {
  return Object.entries(metadata).flatMap(
    ([key, value]) => (isNote(key) && (readMark(value) ?? readMark(key))) || [],
  );
}

/**
 * The prefix of a key that ends in a server's id: the volume was detached from that server for an update,
 * and must be attached again.
 */
const REATTACH = `${TOKEN_PREFIX}reattach:`;

export function isNote(key: string): boolean {
  return key.startsWith(TOKEN_PREFIX);
}

export function filterKeys(metadata: Metadata, keep: (key: string) => boolean): Metadata {
  return Object.fromEntries(Object.entries(metadata).filter(([key]) => keep(key)));
}

export function suspendedLinks({ id, metadata }: Volume): Link[] {
  return Object.entries(metadata)
    .filter(([key]) => key.startsWith(REATTACH))
    .map(([key, device]) => ({
      server: key.slice(REATTACH.length),
      volume: id,
      device: device || undefined,
    }));
}

export function linkNotes(links: readonly Link[]): Metadata {
  return Object.fromEntries(links.map(({ server, device }) => [REATTACH + server, device ?? '']));
}

export async function rememberLink(cloud: Cloud, link: Link): Promise<void> {
  await cloud.volume.post(['volumes', link.volume, 'metadata'], { metadata: linkNotes([link]) });
}

export async function forgetLink(cloud: Cloud, link: Link): Promise<void> {
  const key = REATTACH + link.server;
  const volume = await fetchVolume(cloud, link.volume);
  if (volume?.metadata[key] === undefined) return;
  await unlessMissing(cloud.volume.delete(['volumes', link.volume, 'metadata', key]));
}
