import { type Dict, dict, fail, fromPlain, MASK, type Value } from '../../document/index.ts';
import type { ResourceRecord } from '../../state/index.ts';
import type { Secrecy } from '../../template/index.ts';
import { instanceOf, maskedEntries, objectTypeOf, type Scope } from '../../tree/index.ts';
import { inputsOf } from './documents.ts';
import type { StackView } from './stack-view.ts';

/**
 * Exports all that is known of a stack and its objects. Secrets, and the files that may hold them, are
 * included only if `reveal`.
 */
export async function exportStack(view: StackView, reveal: boolean): Promise<Dict> {
  const {
    session,
    root: { record: stack },
  } = view;
  const { template, environments, files } = await inputsOf(view);
  const records = await view.records(Number.POSITIVE_INFINITY);
  // Opening every nested stack tells which of its owner's properties it hides.
  const root = (await view.whole()) as Scope;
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

/**
 * Refuses a masked export that would lose a generated secret. Objects go on using it, and the state has the
 * only copy.
 */
export async function refuseLosingSecrets(view: StackView): Promise<void> {
  const records = await view.records(Number.POSITIVE_INFINITY);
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
