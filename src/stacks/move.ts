import { randomUUID } from 'node:crypto';
import { fail } from '../document/index.ts';
import { type Operation, placeholderRecord } from '../engine/index.ts';
import { objectTypeOf } from '../plan/index.ts';
import type { ResourceRecord } from '../resources/index.ts';
import { holdExistingStack, requireResource } from './access.ts';
import { refuseIfSuspended } from './operate.ts';
import type { Session } from './session.ts';

/** A root stack, or one that is nested in it. */
interface Home {
  readonly id: string;
  readonly name: string;
}

/** Gives a resource, with all that it nests, another address in the state. The cloud is not touched. */
export function moveResource(session: Session, name: string, from: string, to: string): Promise<void> {
  return holdExistingStack(session, name, {}, async (operation) => {
    const { journal, records, stack } = operation;
    refuseIfSuspended(stack);
    const { stackId, name: oldName } = requireResource(records, stack, from);
    const moving = records.named(stackId, oldName);
    const refuse = (why: string): never => fail('cannot-move', `"${from}" cannot become "${to}": ${why}.`);
    const path = to.split('/');
    if (path.includes('')) refuse('that is no address');
    if (`${to}/`.startsWith(`${from}/`)) refuse('it would be inside itself');
    if (records.all.some(({ address }) => address === to)) refuse('the stack has such a resource already');
    const object = records.all.find((record) => to.startsWith(`${record.address}/`) && objectTypeOf(record));
    if (object) refuse(`"${object.address}" is no nested stack`);
    if (moving.some(isKnownToGuests)) refuse('a guest has been told to call it by its present name');

    const moved = (address: string): string =>
      `${address}/`.startsWith(`${from}/`) ? to + address.slice(from.length) : address;
    const home = makeHome(operation, path.slice(0, -1), session.clock.now());
    // What it had from the stacks that it leaves goes with it.
    const isLeft = (address: string): boolean =>
      from.startsWith(`${address}/`) && !to.startsWith(`${address}/`);
    const isRetained = records.all.some(
      ({ address, deletionPolicy }) => isLeft(address) && deletionPolicy === 'Retain',
    );
    const protections = [...stack.protections.map(moved), ...(stack.protections.some(isLeft) ? [to] : [])];
    for (const record of moving) {
      const deletionPolicy = isRetained ? 'Retain' : record.deletionPolicy;
      for (const inner of records.within(record)) journal.save(inner, { address: moved(inner.address) });
      const saved = journal.save(record, {
        stackId: home.id,
        name: path.at(-1) as string,
        address: to,
        deletionPolicy,
      });
      journal.note(saved, { ...saved, reason: `It was moved here from ${from}.` });
    }
    // The stored template has the old address, so going back to it would delete what was moved.
    journal.saveStack({
      serial: stack.serial + 1,
      goodRevision: undefined,
      protections: [...new Set(protections)],
    });
  });
}

function isKnownToGuests({ notes = {} }: ResourceRecord): boolean {
  return Boolean(notes.listener ?? notes.userId ?? notes.route);
}

/** A nested stack that does not exist yet gets a placeholder, which the next run fills in. */
function makeHome({ journal, records, stack }: Operation, path: readonly string[], now: number): Home {
  let home: Home = stack;
  for (const [depth, name] of path.entries()) {
    const address = path.slice(0, depth + 1).join('/');
    const owner =
      records.named(home.id, name)[0] ??
      journal.save({ ...placeholderRecord(home, name, address, now), physicalId: randomUUID() });
    home = { id: owner.physicalId as string, name: owner.physicalName };
  }
  return home;
}
