import { type Dict, EMPTY_DICT, fromPlain, isDict, toPlain, type Value } from '../../document/index.ts';
import { Contexts, Timer } from '../../engine/index.ts';
import { instanceOf, objectTypeOf, type Records, type Scope, viewStack } from '../../plan/index.ts';
import type { ResourceRecord } from '../../resources/index.ts';
import type { StackRecord } from '../../store/index.ts';
import { requireResource, requireStack } from '../access.ts';
import { loadRecords, storedScope } from '../inspect.ts';
import type { Session } from '../session.ts';

/**
 * A resource's metadata as its guest sees it, secrets included: its `metadata` section as it evaluates
 * now, and what its type adds, such as a server's deployments.
 * @param key The record that a guest's credential is for, which may not be the one in service.
 */
export async function readMetadata(
  session: Session,
  name: string,
  address: string,
  key?: string,
): Promise<Dict> {
  const { record: stack } = await requireStack(session, name);
  const records = await loadRecords(session, stack);
  const record = records.get(key ?? '') ?? requireResource(records, stack, address);
  const written = await writtenMetadata(session, stack, records, record);
  const metadata = isDict(written) ? written : EMPTY_DICT;

  const type = objectTypeOf(record);
  if (!type?.metadata || record.physicalId === undefined || record.external) return metadata;
  const context = new Contexts(session, name, records).for(
    record,
    new Timer(session.clock),
    toPlain(metadata),
  );
  const added = fromPlain(await type.metadata(context, instanceOf(type, record))) as Dict;
  return new Map([...metadata, ...added]);
}

async function writtenMetadata(
  session: Session,
  stack: StackRecord,
  records: Records,
  { address, name }: ResourceRecord,
): Promise<Value> {
  const root = await storedScope(session, stack, records);
  await viewStack(root, records);
  const scope = address
    .split('/')
    .slice(0, -1)
    .reduce<Scope | undefined>((outer, owner) => outer?.nestedScope(owner), root);
  const resource = scope?.blueprint.resources.get(name);
  if (!scope || !resource) return null;
  return (await scope.evaluate(() => resource.metadata(scope))).value;
}
