import { createHash } from 'node:crypto';
import { type Mark, withMark } from '../resources/index.ts';
import { type Address, isExternal, namesIn, type ObjectRecord, type ResourceRecord } from '../state/index.ts';
import { objectTypeOf, type Records } from '../tree/index.ts';
import { tokenOf, tokenPrefix } from './naming.ts';

const PLAIN_NAME = /^[\w.-]{1,32}$/;

/** A name as a mark's path has it. A digest stands for one that is long, or that some service could refuse. */
function nameInMark(name: string): string {
  return PLAIN_NAME.test(name) ? name : `~${createHash('sha256').update(name).digest('hex').slice(0, 10)}`;
}

/** An address as marks spell it. */
export function pathOfAddress(address: Address): string {
  return namesIn(address).map(nameInMark).join('/');
}

/** The address that a mark gives, as `pathOfAddress` spells it. */
export function pathOfMark(mark: Mark | undefined): string | undefined {
  return mark?.path
    ?.slice(1)
    .map((step) => step.split('=')[0])
    .join('/');
}

/** Whether the mark is that of a stack with this name. A token alone tells only the name that it was made under. */
export function isMarkOf({ text, path }: Mark, stackName: string): boolean {
  return path ? path[0] === nameInMark(stackName) : text.startsWith(tokenPrefix(stackName));
}

/** The mark that the record's object should bear, where the record is now. */
export function markOf(record: ObjectRecord, records: Records, stackName: string): string {
  const owners: ResourceRecord[] = [];
  for (let owner = records.parentOf(record); owner; owner = records.parentOf(owner)) owners.unshift(owner);
  const path = [
    nameInMark(stackName),
    ...owners.map(({ name, key }) => `${nameInMark(name)}=${key}`),
    nameInMark(record.name),
  ];
  const stackId = (owners[0] ?? record).parentId;
  return withMark('', `${tokenOf(record, stackName)}:${stackId}:${path.join('/')}`);
}

/** Whether the object can bear a mark, and has none or one from before it was moved. */
export function needsNewMark(record: ResourceRecord, records: Records, stackName: string): boolean {
  if (record.kind !== 'object' || isExternal(record) || !objectTypeOf(record)?.writeMark) return false;
  return record.mark !== markOf(record, records, stackName);
}
