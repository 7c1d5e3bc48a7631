import { fail } from '../../document/index.ts';
import type { Snapshot } from '../../state/index.ts';
import type { RootStack } from '../../store/index.ts';
import { locateStack } from '../locate.ts';
import { heatTime } from '../present/links.ts';
import { bodyOf, textIn } from '../request.ts';
import { type Reply, type Route, STACK, type UserCall } from '../route.ts';

const SNAPSHOTS = `${STACK}/snapshots`;
const SNAPSHOT = `${SNAPSHOTS}/:snapshot`;

export const SNAPSHOT_ROUTES: readonly Route[] = [
  {
    method: 'GET',
    path: SNAPSHOTS,
    summary: "List a stack's snapshots",
    access: 'stacks:list_snapshots',
    handle: async (call) => ({ body: { snapshots: await snapshotsAt(call) } }),
  },
  {
    method: 'POST',
    path: SNAPSHOTS,
    summary: 'Take a snapshot',
    body: ['name'],
    access: 'stacks:snapshot',
    handle: take,
  },
  {
    method: 'GET',
    path: SNAPSHOT,
    summary: 'Show a snapshot',
    access: 'stacks:show_snapshot',
    handle: async (call) => ({ body: { snapshot: await snapshotAt(call, call.params.snapshot) } }),
  },
  {
    method: 'DELETE',
    path: SNAPSHOT,
    summary: 'Delete a snapshot',
    status: 204,
    access: 'stacks:delete_snapshot',
    handle: discard,
  },
  {
    method: 'POST',
    path: `${SNAPSHOT}/restore`,
    summary: 'Bring a stack back to a snapshot',
    status: 202,
    access: 'stacks:restore_snapshot',
    handle: restore,
  },
];

interface ShownSnapshot {
  readonly id: string;
  readonly name: string;
  readonly status: string;
  readonly status_reason: string;
  readonly creation_time: string;
  readonly data: object | null;
}

async function take(call: UserCall): Promise<Reply> {
  const { view } = await locateStack(call);
  const id = await call.service.intake.snapshot(call, view, textIn(bodyOf(call), 'name'));
  return { body: await snapshotAt(call, id) };
}

async function discard(call: UserCall): Promise<Reply> {
  const { view } = await locateStack(call);
  await call.service.intake.submit(call, view, {
    kind: 'delete-snapshot',
    snapshot: call.params.snapshot ?? '',
  });
  return { status: 204 };
}

async function restore(call: UserCall): Promise<Reply> {
  const { view } = await locateStack(call);
  await call.service.intake.submit(call, view, {
    kind: 'restore',
    snapshot: call.params.snapshot ?? '',
  });
  return { status: 202 };
}

async function snapshotAt(call: UserCall, id: string | undefined): Promise<ShownSnapshot> {
  const snapshot = (await snapshotsAt(call)).find((one) => one.id === id);
  return snapshot ?? fail('no-such-snapshot', `The stack "${call.params.stack}" has no snapshot "${id}".`);
}

/**
 * A stack's snapshots as clients see them. One is listed from when it is requested until its deletion is
 * requested.
 */
async function snapshotsAt(call: UserCall): Promise<ShownSnapshot[]> {
  const { owner, root } = (await locateStack(call)).view;
  if (owner) return [];
  const snapshots = new Map(root.record.snapshots.map((snapshot) => [snapshot.id, snapshot]));
  for (const { request, acceptedAt: createdAt } of root.jobs) {
    if (request.kind === 'delete-snapshot') snapshots.delete(request.snapshot);
    if (request.kind !== 'snapshot' || !request.id || snapshots.has(request.id)) continue;
    const { id, name } = request;
    snapshots.set(id, { id, name, createdAt, revision: 0, complete: false, parts: [] });
  }
  return [...snapshots.values()].map((snapshot) => shown(root, snapshot));
}

function shown({ jobs }: RootStack, { id, name, complete, createdAt, parts }: Snapshot): ShownSnapshot {
  const facts = { id, name, status_reason: '', creation_time: heatTime(createdAt), data: null };
  if (complete) {
    const copies = parts.map(({ address, type, saved }) => [address, { type, resource_data: saved }]);
    return { ...facts, status: 'COMPLETE', data: { resources: Object.fromEntries(copies) } };
  }
  return jobs.some(({ request }) => request.kind === 'snapshot' && request.id === id)
    ? { ...facts, status: 'IN_PROGRESS' }
    : { ...facts, status: 'FAILED', status_reason: 'Taking it, or deleting it, did not finish.' };
}
