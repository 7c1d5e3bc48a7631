import { type Dict, dict, fail, fromPlain, MASK, type Value } from '../../document/index.ts';
import type { ResourceRecord, StackRecord } from '../../state/index.ts';
import type { Secrecy, StackInputs } from '../../template/index.ts';
import { instanceOf, maskedEntries, objectTypeOf, type Records, viewStack } from '../../tree/index.ts';
import { refuseIfProtected } from '../destroy.ts';
import { recordsForTemplate } from '../pending-moves.ts';
import { holdExistingStack, requireStack, storedInputs } from '../session/locking.ts';
import type { Session } from '../session/session.ts';
import { loadRecords, storedScope } from './inspect.ts';

/** All that is known of a stack and its objects. Secrets, and the files that may hold them, only if `reveal`. */
export async function exportStack(session: Session, name: string, reveal: boolean): Promise<Dict> {
  const { record } = await requireStack(session, name);
  return describe(session, record, await loadRecords(session, record), reveal);
}

/** Forgets a stack and leaves its objects in the cloud. `handOver` gets the export first, and throws to refuse. */
export function abandonStack(
  session: Session,
  name: string,
  reveal: boolean,
  handOver: (exported: Dict) => Promise<void>,
): Promise<void> {
  return forgetStack(session, name, async (stack, records) => {
    if (!reveal) refuseLosingSecrets(records);
    await handOver(await describe(session, stack, records, reveal));
  });
}

/** The objects go on using a generated secret, of which the state has the only copy. */
function refuseLosingSecrets(records: Records): void {
  const holders = records.all.filter(holdsGeneratedSecret).map(({ address }) => `"${address}"`);
  if (holders.length === 0) return;
  fail('data-loss', `The export would mask the only copy of the secrets of ${holders.join(', ')}.`, {
    hint: 'Add --show-secrets, and keep the export safe.',
  });
}

function holdsGeneratedSecret(record: ResourceRecord): boolean {
  const type = objectTypeOf(record);
  if (!type || record.data === undefined) return false;
  const self = instanceOf(type, record);
  return Boolean(
    type.secrets?.savedSecret ? type.secrets.savedSecret(self) : type.secrets?.generatesSecret?.(self.props),
  );
}

/** Removes a stack from the state, once `lastLook` has seen it under the lease. */
export function forgetStack<T>(
  session: Session,
  name: string,
  lastLook: (stack: StackRecord, records: Records) => Promise<T>,
): Promise<T> {
  return holdExistingStack(session, name, {}, async (operation) => {
    refuseIfProtected(operation.stack);
    const seen = await lastLook(operation.stack, operation.records);
    await operation.erase();
    return seen;
  });
}

async function describe(
  session: Session,
  stack: StackRecord,
  records: Records,
  reveal: boolean,
): Promise<Dict> {
  const { template, environments, files } = (await storedInputs(session, stack)) as StackInputs;
  const root = await storedScope(session, stack, records);
  // A record with no secret paths is searched for the values that its nested stack hides.
  await viewStack(root, recordsForTemplate(stack, records));
  const { values, secrecy } = root.blueprint.parameters;
  const masked = (map: Dict, parts: Secrecy): Dict => maskedEntries(map, !reveal && parts);
  const resource = (record: ResourceRecord): Value => {
    const { address, declaredType, data } = record;
    const { action, status } = record.lastEvent;
    const physicalId = record.phase.id ?? null;
    const isNested = objectTypeOf(record) === undefined;
    return fromPlain({
      resource: address,
      type: declaredType,
      id: !reveal && session.secrets.appearIn(physicalId) ? MASK : physicalId,
      action,
      status,
      retired: record.role === 'replaced',
      properties: masked(record.properties, session.secrets.secrecyOf(record)),
      data:
        data !== undefined && (!isNested || session.secrets.appearIn(fromPlain(data))) && !reveal
          ? MASK
          : data,
    });
  };
  return dict({
    name: stack.name,
    id: stack.id,
    projectId: session.cloud.identity.projectId,
    action: stack.action,
    status: stack.status,
    tags: stack.tags,
    template,
    environments,
    files: masked(files, true),
    parameters: masked(values, secrecy),
    resources: records.all.map(resource),
    snapshots: fromPlain(stack.snapshots),
  });
}
