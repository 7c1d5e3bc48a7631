import { fail } from '../../document/index.ts';
import type { RequestOf, ResourceRecord } from '../../state/index.ts';
import { asObject, isWithin } from '../../state/index.ts';
import { leaves, swapAddress, swapResources } from '../pending-moves.ts';
import type { Execution } from '../policy.ts';
import { requireResource } from '../session/stored-stack.ts';

/** Gives a resource, with all that it nests, another address in the state. The cloud is not touched. */
export function move({ operation }: Execution, { from, to }: RequestOf<'move'>): void {
  const { journal, records, stack } = operation;
  const { parentId, name: oldName } = requireResource(records, stack, from);
  const moving = records.named(parentId, oldName);
  const refuse = (why: string): never => fail('cannot-move', `"${from}" cannot become "${to}": ${why}.`);
  if (to.split('/').includes('')) refuse('that is no address');
  if (isWithin(to, from)) refuse('it would be inside itself');
  if (records.all.some(({ address }) => address === to)) refuse('the stack has such a resource already');
  const object = records.objects.find(({ address }) => isWithin(to, address));
  if (object) refuse(`"${object.address}" is no nested stack`);
  if (moving.some(isKnownToGuests)) refuse('a guest has been told to call it by its present name');

  const change = { from, to };
  swapResources(journal, change);
  journal.beginRun({ action: 'MOVE', note: `moved ${from} to ${to}` });
  for (const record of moving) journal.remark(records.latest(record), `It was moved here from ${from}.`);
  // A resource that is moved out of a protected nested stack stays protected.
  const inherited = stack.protections.some((address) => leaves(change, address)) ? [to] : [];
  const protections = stack.protections.map((address) => swapAddress(address, change));
  journal.saveStack({
    moves: [...(stack.moves ?? []), change],
    protections: [...new Set([...protections, ...inherited])],
  });
}

function isKnownToGuests(record: ResourceRecord): boolean {
  const notes = asObject(record)?.notes ?? {};
  return Boolean(notes.listener ?? notes.userId ?? notes.route);
}
