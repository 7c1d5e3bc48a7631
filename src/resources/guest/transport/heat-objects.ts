import type { PlainObject } from '../../../document/index.ts';
import { unlessMissing } from '../../../openstack/index.ts';
import type { Context } from '../../kit/index.ts';
import { archivePrefix, deleteIfEmpty, listObjects } from './containers.ts';

const TEMPORARY_URL = /\/v1\/[^/]+\/([^/?]+)\/([^?]+)\?.*temp_url_sig=/;

/** The container and the name of the object that one of Heat's temporary URLs leads to. */
export function heatObjectAt(url: unknown): string[] | undefined {
  return TEMPORARY_URL.exec(String(url))?.slice(1).map(decodeURIComponent);
}

/** The note that has an adopted resource delete the Swift object which Heat made for it, given that object's URL. */
export function noteOfHeatObject(url: unknown): PlainObject {
  const heatObject = heatObjectAt(url);
  return heatObject ? { heatObject } : {};
}

/** Heat's resources can share a container, so the last object to go takes it along. */
export async function deleteHeatObject({ cloud: { swift }, guests }: Context): Promise<void> {
  const [container, name] = (guests.notes.heatObject ?? []) as readonly string[];
  if (container === undefined || name === undefined) return;
  // Each delete in a container that keeps versions brings the previous one back, so those go first.
  const versions = (await listObjects(swift, container)).filter((one) =>
    one.name.startsWith(archivePrefix(name)),
  );
  for (const object of [...versions.map((one) => one.name), name])
    await unlessMissing(swift.send('DELETE', [container, object]));
  await deleteIfEmpty(swift, container);
}
