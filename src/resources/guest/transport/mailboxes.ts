import { isDeepStrictEqual } from 'node:util';
import pLimit, { type LimitFunction } from 'p-limit';
import { type Dict, type PlainObject, parseJsonValue, toJson } from '../../../document/index.ts';
import { type Swift, unlessMissing } from '../../../openstack/index.ts';
import type { Context } from '../../kit/index.ts';
import { deploymentsMetadata } from '../software/views.ts';
import { deleteIfEmpty, KEY_HEADER, openOwnContainer, ownContainer, readObject } from './containers.ts';

/** A mailbox is the Swift object from which a guest reads its server's metadata. */

export type SwiftLocation = { readonly container: string | undefined; readonly object: string | undefined };
type Mailbox = { readonly container: string; readonly object: string };

/** Marks a container that a template named and Hearth created. The last server to empty it deletes it. */
const MADE_HEADER = 'x-container-meta-made-by';

const turns = new WeakMap<Swift, LimitFunction>();

/** Runs `work` one call at a time, so that two servers that share a container do not each give it a key. */
function inTurn<T>(swift: Swift, work: () => Promise<T>): Promise<T> {
  const limit = turns.get(swift) ?? pLimit(1);
  turns.set(swift, limit);
  return limit(work);
}

function mailboxesIn(notes: PlainObject | undefined): readonly Mailbox[] {
  return (notes?.mailboxes ?? []) as readonly Mailbox[];
}

/** Creates the mailbox, and returns the temporary URL that the guest polls. */
export async function openMailbox(
  context: Context,
  { container, object }: Partial<SwiftLocation>,
): Promise<string> {
  const { cloud, guests } = context;
  const mailbox = {
    container: container ?? ownContainer(context),
    object: object ?? guests.credentials.accessKey,
  };
  const others = mailboxesIn(guests.notes).filter((other) => !isDeepStrictEqual(other, mailbox));
  await guests.note({ mailboxes: [...others, mailbox] });

  if (!container) await openOwnContainer(context);
  const { password } = guests.credentials;
  const key = container
    ? await inTurn(cloud.swift, () => openNamedContainer(cloud.swift, container, password))
    : password;
  return cloud.swift.temporaryUrl('GET', [mailbox.container, mailbox.object], key);
}

/** Returns the key that signs the container's URLs. `newKey` is used only if there was none. */
async function openNamedContainer(swift: Swift, container: string, newKey: string): Promise<string> {
  const existing = await unlessMissing(swift.send('HEAD', [container]));
  const key =
    existing?.headers[KEY_HEADER] ?? (await swift.send('HEAD', [])).headers['x-account-meta-temp-url-key'];
  const headers = { ...(!existing && { [MADE_HEADER]: 'hearth' }), ...(!key && { [KEY_HEADER]: newKey }) };
  if (!existing || !key) await swift.send('PUT', [container], { headers });
  return key ?? newKey;
}

export async function closeMailboxes(context: Context): Promise<void> {
  const { swift } = context.cloud;
  for (const { container, object } of mailboxesIn(context.guests.notes)) {
    if (container === ownContainer(context)) continue;
    await unlessMissing(swift.send('DELETE', [container, object]));
    const found = await unlessMissing(swift.send('HEAD', [container]));
    if (found?.headers[MADE_HEADER] === 'hearth') await deleteIfEmpty(swift, container);
  }
}

/** Brings a server's mailboxes, if it has any, up to date with its deployments. It needs no lease. */
export async function publishDeployments(
  { cloud, software, sleep }: Pick<Context, 'cloud' | 'software' | 'sleep'>,
  serverId: string,
): Promise<void> {
  const render = async (): Promise<string> => {
    const published = parseJsonValue(
      String((await software.server(serverId))?.notes?.published ?? '{}'),
    ) as Dict;
    return toJson(new Map([...published, ['deployments', await deploymentsMetadata(software, serverId)]]));
  };
  for (const { container, object } of mailboxesIn((await software.server(serverId))?.notes)) {
    const write = async (): Promise<string> => {
      const body = await render();
      await unlessMissing(cloud.swift.send('PUT', [container, object], { body }));
      return body;
    };
    if ((await readObject(cloud.swift, container, object)) === (await render())) continue;
    await write();
    // The agent ignores an object unless its time, in whole seconds, has changed. The loop writes again if
    // another writer's older copy won.
    do await sleep(1);
    while ((await write()) !== (await render()));
  }
}
