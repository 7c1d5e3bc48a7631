import { fail } from '../../../document/index.ts';
import { CloudError, type Swift, unlessMissing } from '../../../openstack/index.ts';
import { type Context, type Mark, readMark } from '../../kit/index.ts';

/** Each object that talks through Swift has a container with a key of its own, so the account is left alone. */

export const KEY_HEADER = 'x-container-meta-temp-url-key';
const MARK_HEADER = 'x-container-meta-hearth';

/** What Heat writes to a handle's object before any guest does. */
const HEATS_PLACEHOLDER = 'in progress';

interface SwiftObject {
  readonly name: string;
  readonly last_modified: string;
}

export function ownContainer({ guests }: Context): string {
  return guests.credentials.accessKey;
}

export async function markOfContainer(swift: Swift, container: string): Promise<Mark | undefined> {
  return readMark((await unlessMissing(swift.send('HEAD', [container])))?.headers[MARK_HEADER]?.toString());
}

/** @param versioned Keep every write, and not just the last. */
export async function openOwnContainer(context: Context, versioned = false): Promise<string> {
  const { cloud, guests } = context;
  const container = ownContainer(context);
  await guests.note({ hasContainer: true });
  const headers = {
    [KEY_HEADER]: guests.credentials.password,
    [MARK_HEADER]: context.mark(),
    ...(versioned && { 'x-versions-location': container }),
  };
  await cloud.swift.send('PUT', [container], { headers });
  if (versioned && !(await cloud.swift.send('HEAD', [container])).headers['x-versions-location']) {
    fail('swift-unversioned', "This cloud's Swift keeps no versions of objects, so signals would be lost.", {
      hint: 'Ask its operator for allow_versioned_writes, or use another signal transport.',
    });
  }
  return container;
}

export async function deleteOwnContainer(context: Context): Promise<void> {
  if (!context.guests.notes.hasContainer) return;
  const { swift } = context.cloud;
  const container = ownContainer(context);
  // Without the key no guest can write to the container, and without versions a delete restores no older
  // object.
  const headers = { 'x-remove-container-meta-temp-url-key': 'yes', 'x-remove-versions-location': 'yes' };
  if (!(await unlessMissing(swift.send('POST', [container], { headers })))) return;
  await context.waitFor(`the container "${container}" to be empty`, async () => {
    const objects = await listObjects(swift, container);
    await Promise.all(objects.map(({ name }) => unlessMissing(swift.send('DELETE', [container, name]))));
    return deleteIfEmpty(swift, container);
  });
}

/** Deletes the container if it is empty, and returns whether it is gone. */
export async function deleteIfEmpty(swift: Swift, container: string): Promise<boolean> {
  try {
    await unlessMissing(swift.send('DELETE', [container]));
    return true;
  } catch (error) {
    if (error instanceof CloudError && error.facts.status === 409) return false;
    throw error;
  }
}

export async function readObject(swift: Swift, container: string, name: string): Promise<string | undefined> {
  return (await unlessMissing(swift.send('GET', [container, name], { headers: { 'x-newest': 'true' } })))
    ?.data;
}

/** Everything that has been written to one object of a container that keeps its own versions, oldest first. */
export async function readVersions(swift: Swift, container: string, name: string): Promise<string[]> {
  const objects = await listObjects(swift, container);
  const current = objects.find((object) => object.name === name);
  if (!current) return [];
  // Swift archives a version, named by its time, before overwriting it. In between, that version is listed
  // twice.
  const writtenAt = Date.parse(`${current.last_modified}Z`);
  const prefix = archivePrefix(name);
  const archived = objects.filter(
    (object) =>
      object.name.startsWith(prefix) &&
      Math.abs(Number(object.name.slice(prefix.length)) * 1000 - writtenAt) >= 1,
  );
  const texts = await Promise.all(
    [...archived, current].map((one) => readObject(swift, container, one.name)),
  );
  return texts.filter((text) => text !== undefined).filter((text) => text !== HEATS_PLACEHOLDER);
}

/** How Swift begins the name of each older version of an object. */
export function archivePrefix(name: string): string {
  return `${name.length.toString(16).padStart(3, '0')}${name}/`;
}

/** The first page of a container's objects. */
export async function listObjects(swift: Swift, container: string): Promise<SwiftObject[]> {
  return JSON.parse((await unlessMissing(swift.send('GET', [container])))?.data || '[]');
}
