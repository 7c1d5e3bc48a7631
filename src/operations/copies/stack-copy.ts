import { fail } from '../../document/index.ts';
import type { Deployment, Signal, StoredConfig } from '../../resources/index.ts';
import { isNewStack, type ResourceRecord, type StackEvent, type StackRecord } from '../../state/index.ts';
import { type Lease, RENEWAL_MILLISECONDS, type Store } from '../../store/index.ts';
import type { StackInputs } from '../../template/index.ts';
import { objectTypeOf, typeNamed } from '../../tree/index.ts';
import { acquireWithWait } from '../session/lock-wait.ts';
import type { Session } from '../session/session.ts';

/** All that a state holds about one stack. */
export interface StackCopy {
  readonly stack: StackRecord;
  readonly revisions: ReadonlyMap<number, StackInputs>;
  readonly records: readonly ResourceRecord[];
  readonly events: readonly StackEvent[];
  readonly deployments: readonly (readonly [Deployment, StoredConfig | undefined])[];
  /** By the key of the record that received them. */
  readonly signals: ReadonlyMap<string, readonly Signal[]>;
}

/** @param withHistory Also read the events and the inputs of earlier runs, which grow with every run. */
export async function readCopy(store: Store, stack: StackRecord, withHistory: boolean): Promise<StackCopy> {
  const records = await store.resources(stack.id);
  const events = withHistory ? await store.events(stack.id) : [];
  const numbers = [
    stack.revision,
    stack.goodRevision,
    ...stack.snapshots.map(({ revision }) => revision),
    ...events.map(({ origin }) => origin?.revision),
  ];
  const revisions = new Map<number, StackInputs>();
  for (const number of new Set(numbers)) {
    if (number !== undefined && (await store.hasInputs(stack.id, number)))
      revisions.set(number, await store.inputs(stack.id, number));
  }

  const deployments: StackCopy['deployments'][number][] = [];
  const signals = new Map<string, Signal[]>();
  for (const record of records) {
    const type = objectTypeOf(record);
    const deployment =
      type?.software?.isDeployment && (await store.software.deployment(record.phase.id ?? ''));
    if (deployment) deployments.push([deployment, await store.software.config(deployment.configId)]);
    if (type?.signals) signals.set(record.key, await store.signals.of(record.key));
  }
  return { stack, revisions, records, events, deployments, signals };
}

/** Locks the stack with the name of `blank` while `work` runs. Unlike an operation, it never touches the cloud. */
export async function withStateLock<T>(
  session: Session,
  blank: StackRecord,
  work: (lease: Lease) => Promise<T>,
): Promise<T> {
  const { store, holder, lockWait } = session;
  const sameId = await store.stateReader.stack(blank.id);
  if (sameId && (sameId.project !== store.project || sameId.record.deletedAt !== undefined))
    fail('stack-exists', `This state has the stack ${blank.id} already, as deleted or in another project.`);
  const lease = await (lockWait
    ? acquireWithWait(session, blank, lockWait, undefined)
    : store.acquire(blank, holder));
  // No `Operation` renews this lease, so a timer does.
  const renewal = setInterval(() => lease.renew().catch(() => {}), RENEWAL_MILLISECONDS).unref();
  try {
    return await work(lease);
  } finally {
    clearInterval(renewal);
    // With no revision, the stack was stored only to lock its name.
    if (isNewStack(lease.stack) && (await store.stacks(blank.name)).length === 0) await lease.erase();
    await lease.release();
  }
}

/** Makes the locked stack what the copy says. Its own events and earlier inputs stay. */
export async function writeCopy(store: Store, lease: Lease, copy: StackCopy): Promise<void> {
  const { stack, revisions, records, events, deployments, signals } = copy;
  if (lease.stack.id !== stack.id)
    fail('stack-exists', `This state has another stack "${stack.name}" already.`);
  // If a type's plug-in is missing, this fails before anything is stored.
  for (const { type } of records) typeNamed(type);
  const former = await store.resources(stack.id);
  const resources = new Map<string, ResourceRecord | undefined>(former.map(({ key }) => [key, undefined]));
  for (const record of records) resources.set(record.key, record);

  await lease.overwrite(
    { stack, revisions: new Map(revisions), resources, events: [...events] },
    async (transaction) => {
      const software = store.software.behind(async (work) => void (await work(transaction)));
      for (const [deployment, config] of deployments) await software.saveDeployment(deployment, config);
      for (const [key, received] of signals) {
        if (resources.get(key)) await store.signals.replace(transaction, key, received);
      }
    },
  );
  store.forgetInputs();
}
