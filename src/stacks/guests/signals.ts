import { fail, type Plain } from '../../document/index.ts';
import { Contexts, Timer } from '../../engine/index.ts';
import { instanceOf, objectTypeOf } from '../../plan/index.ts';
import type { ResourceRecord } from '../../resources/index.ts';
import { requireResource, requireStack } from '../access.ts';
import { loadRecords } from '../inspect.ts';
import type { Session } from '../session.ts';

/**
 * Hands a signal to the resource at `address`, and returns its record once the signal is durable. It
 * takes no lease, and wakes a run that is waiting.
 * @param key The record that a guest's credential is for, which may not be the one in service.
 */
export async function signalResource(
  session: Session,
  name: string,
  address: string,
  body: Plain,
  key?: string,
): Promise<ResourceRecord> {
  const { store, clock, secrets } = session;
  const { record: stack, tenure } = await requireStack(session, name);
  const records = await loadRecords(session, stack);
  const served = requireResource(records, stack, address);
  // While a replacement is being made, it is the one that waits.
  const waiting = records.named(served.stackId, served.name).find(({ status }) => status === 'IN_PROGRESS');
  const record = records.get(key ?? '') ?? waiting ?? served;
  const { action, status, physicalId, declaredType } = record;
  const announce = (reason: string): Promise<void> =>
    store.announce(stack.id, {
      time: clock.now(),
      address,
      type: declaredType,
      physicalId,
      action,
      status,
      reason: secrets.redact(reason),
    });

  const type = objectTypeOf(record);
  if (!type?.signal || record.external) {
    return fail('takes-no-signals', `"${address}" (${declaredType}) takes no signals.`);
  }
  if ((action === 'SUSPEND' || action === 'DELETE') && !type.takesSignalsAlways) {
    // Clients wait for an event with these very words.
    await announce(`Cannot signal resource during ${action}`);
    fail('signal-refused', `"${address}" takes no signals during ${action}.`);
  }
  const context = new Contexts(session, name, records).for(record, new Timer(clock));
  const reason = await type.signal(context, instanceOf(type, record), body);
  if (reason !== undefined) await announce(`Signal: ${reason}`);
  if (tenure) await store.send(stack.id, { kind: 'signal', key: record.key });
  return record;
}
