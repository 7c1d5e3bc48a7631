import { hasSecretsUntil, isNewStack, type StackRecord } from '../state/index.ts';
import type { RecoveredObject } from './object-records.ts';

/** @param start The stack as the recovery found it in the state or a backup. */
export function gapsIn(objects: readonly RecoveredObject[], start: StackRecord): StackRecord['recovery'] {
  return {
    likelyKeys: objects.filter(({ by }) => by === 'properties').map(({ record }) => record.key),
    lostSecrets: Object.fromEntries(
      objects.flatMap(({ record, lost }) => (lost ? [[record.key, lost]] : [])),
    ),
    startedFrom: isNewStack(start) ? 0 : hasSecretsUntil(start),
  };
}

/** A record that an earlier recovery wrote is no surer and no more complete than it was then. */
export function withEarlierGaps(object: RecoveredObject, { recovery }: StackRecord): RecoveredObject {
  const { record, by, lost } = object;
  return {
    ...object,
    by: by === 'records' && recovery?.likelyKeys.includes(record.key) ? 'properties' : by,
    lost: lost ?? recovery?.lostSecrets[record.key],
  };
}
