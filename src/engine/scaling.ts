import type { Plain } from '../document/index.ts';
import type { Adjustment, NestedType } from '../resources/index.ts';
import type { ResourceRecord } from '../state/index.ts';
import { isExternal, isSound } from '../state/index.ts';
import type { Store } from '../store/index.ts';
import {
  healthyMembers,
  objectTypeOf,
  propsOf,
  type Records,
  type Scope,
  typeNamed,
  usesChannel,
} from '../tree/index.ts';
import { ObjectDriver } from './objects.ts';
import type { Operation } from './operation.ts';
import type { Run } from './run.ts';

/** A signal that a scaling policy has kept, and that no group has answered yet. */
export interface Alarm {
  readonly id: number;
  readonly policy: ResourceRecord;
  readonly adjustment: Adjustment;
}

export function scalingOf(record: ResourceRecord): NestedType['scaling'] {
  const type = typeNamed(record.type);
  return type.kind === 'nested' ? type.scaling : undefined;
}

/** A group that has answered a signal, and has not reached that size yet. */
export function pendingGroup(records: Records): ResourceRecord | undefined {
  return records.all.find((record) => isInService(record) && scalingOf(record)?.isPending(record.data));
}

export async function oldestAlarm(store: Store, records: Records): Promise<Alarm | undefined> {
  const alarms: Alarm[] = [];
  for (const policy of records.all) {
    const type = objectTypeOf(policy);
    if (!type?.scalingPolicy || isExternal(policy)) continue;
    const [signal] = await store.signals.of(policy.key);
    if (signal)
      alarms.push({
        id: signal.id,
        policy,
        adjustment: type.scalingPolicy.adjustment(propsOf(type, policy.properties)),
      });
  }
  return alarms.sort((left, right) => left.id - right.id)[0];
}

/**
 * Applies a signal to its group. The new size is committed before the signal is removed, so a crash neither
 * loses the signal nor counts it twice.
 */
export async function answerAlarm({ records, journal, contexts }: Operation, alarm: Alarm): Promise<void> {
  const { store, clock } = contexts.runtime;
  const { policy, adjustment } = alarm;
  const group = records
    .inStack(policy.parentId)
    .filter(isInService)
    .find(({ phase, name }) => [phase.id, name].includes(adjustment.group));
  const scaling = group && scalingOf(group);

  if (group && scaling) {
    const { data, outcome } = scaling.answer({
      props: propsOf(typeNamed(group.type), group.properties),
      data: group.data,
      healthy: healthyMembers(group, records),
      adjustment,
      signal: alarm.id,
      now: clock.now(),
    });
    journal.save(group, { data: data as Plain });
    if (outcome) journal.remark(policy, `The group "${group.name}" ${outcome}.`);
  } else journal.remark(policy, `Its stack has no scaling group "${adjustment.group}" in service.`);
  await journal.commit();
  await store.signals.discard(policy.key, alarm.id);
}

/**
 * Republishes metadata after scaling, since it may list the group's members. Only the copies in Swift need
 * this.
 */
export async function publishMetadata(run: Run, stackId: string, view: () => Promise<Scope>): Promise<void> {
  const readers = run.records
    .inStack(stackId)
    .filter((record) => record.kind === 'object')
    .filter(
      (record) =>
        record.role === 'current' && !isExternal(record) && isSound(record) && usesChannel(record, 'swift'),
    );
  if (readers.length === 0) return;
  const scope = await view();
  for (const record of readers) {
    const metadata = await scope.evaluate(() => scope.blueprint.resources.get(record.name)?.metadata(scope));
    if (!metadata) continue;
    const driver = new ObjectDriver(run, record, run.timer, metadata.value);
    await driver.handle((type, context, self) => type.guest?.publish?.(context, self));
  }
}

/**
 * Whether a group may be scaled. One that is marked unhealthy may not, because scaling would wipe the mark.
 */
function isInService({ role, isUnhealthy, phase, data }: ResourceRecord): boolean {
  return role === 'current' && !isUnhealthy && phase.is !== 'deleting' && data !== undefined;
}
