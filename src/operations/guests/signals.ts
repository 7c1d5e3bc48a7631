import { fail, type Value } from '../../document/index.ts';
import type { Address } from '../../state/index.ts';
import { isExternal } from '../../state/index.ts';
import { instanceOf, objectTypeOf } from '../../tree/index.ts';
import type { Session } from '../session/session.ts';
import { contextOf, type GuestResource, guestResourceAt } from './guest-resource.ts';

export async function signalResource(
  session: Session,
  name: string,
  address: Address,
  body: Value,
): Promise<boolean> {
  return sendSignal(await guestResourceAt(session, name, address), body);
}

/**
 * Gives a signal to a resource, and returns whether the resource accepted it, once that is stored. It takes
 * no lease, and wakes a run that is waiting for the signal.
 */
export async function sendSignal(subject: GuestResource, body: Value): Promise<boolean> {
  const { view, record } = subject;
  const { store, clock, secrets } = view.session;
  const { id: rootId, name: rootName } = view.root.record;
  const { address, phase, declaredType } = record;
  const { action, status } = record.lastEvent;
  const within = view.owner && { id: view.id, name: view.name };
  const announce = (reason: string): Promise<void> => {
    const about = { address, type: declaredType, physicalId: phase.id, within, action, status };
    return store.announce(rootId, { ...about, time: clock.now(), reason: secrets.redact(reason) });
  };

  const type = objectTypeOf(record);
  if (!type?.signals || isExternal(record)) {
    return fail('takes-no-signals', `"${address}" (${declaredType}) takes no signals.`);
  }
  if (['suspending', 'suspended', 'deleting'].includes(phase.is) && !type.signals?.takesSignalsAlways) {
    // Clients wait for an event with these very words.
    await announce(`Cannot signal resource during ${action}`);
    fail('signal-refused', `"${address}" takes no signals during ${action}.`, { facts: { action } });
  }
  // A scaling policy needs the record of its group. Other types need only their own.
  const peers = type.scalingPolicy ? (await view.records()).all : [];
  const reason = await type.signals.signal(contextOf(subject, peers), instanceOf(type, record), body);
  if (reason === undefined) return false;
  await announce(`Signal: ${reason}`);
  const [stack] = await store.stacks(rootName);
  if (stack?.lockHolder) await store.send(rootId, { kind: 'signal', key: record.key });
  return true;
}
