import { fail } from '../../document/index.ts';
import type { Address, Move, ResourceRecord, Transfer } from '../../state/index.ts';
import { asObject, isWithin, namesIn, parentAddress, rebase, toAddress } from '../../state/index.ts';
import { type Editor, ensureParent, leaves, swapAddress, swapResources } from '../pending-moves.ts';
import { requireResource } from '../session/stored-stack.ts';

/** Gives a resource, with all that it nests, another address in its stack. */
export function moveResource(editor: Editor, move: Move): void {
  const { from, to } = move;
  const moving = recordsOf(editor, from);
  if (to.split('/').includes('')) refuse(move, 'that is no address');
  if (moving.some(isKnownToGuests)) refuse(move, 'a guest has been told to call it by its present name');
  if (to !== from && isWithin(to, from)) {
    // The resource makes way for the nested stack that takes its address.
    const aside = addressAside(from);
    swap(editor, { from, to: aside });
    swap(editor, { from: aside, to });
  } else if (to !== from && isWithin(from, to)) {
    // The resource takes the address of a nested stack that it is in. What is left of that stack is then unwanted.
    const outer = { from: to, to: addressAside(to) };
    requireFree(editor, outer);
    swap(editor, outer);
    swap(editor, { from: rebase(from, outer), to });
  } else {
    requireFree(editor, move);
    swap(editor, move);
  }
}

/** Takes a resource, with all that it nests, from one stack to another. */
export function transferResource(source: Editor, destination: Editor, move: Move): void {
  const { from, to } = move;
  const moving = recordsOf(source, from);
  const all = moving.flatMap((record) => [record, ...source.records.within(record)]);
  if (all.some(isKnownToGuests)) refuse(move, 'a guest has been told to call it in its present stack');
  requireFree(destination, move);

  for (const record of all) {
    source.records.delete(record);
    const place = moving.includes(record) && {
      parentId: ensureParent(destination, parentAddress(to), record).id,
      name: namesIn(to).at(-1) as string,
    };
    const origin = record.kind === 'object' && { madeInStack: record.madeInStack ?? source.stack.name };
    // Serial numbers are a stack's own, and no run of this one made the object.
    destination.save({
      ...record,
      ...place,
      ...origin,
      address: rebase(record.address, move),
      createdInRun: 0,
    });
  }
  const { protections } = source.stack;
  const carried = protections.flatMap((address) => {
    if (isWithin(from, address)) return to;
    return isWithin(address, from) ? rebase(address, move) : [];
  });
  source.saveStack({ protections: protections.filter((address) => !isWithin(address, from)) });
  destination.saveStack({ protections: [...new Set([...destination.stack.protections, ...carried])] });
  noteTransfer(source, { direction: 'out', address: from, stack: destination.stack.name });
  noteTransfer(destination, { direction: 'in', address: to, stack: source.stack.name });
}

export function renameStack(editor: Editor, name: string): void {
  const { stack, records } = editor;
  const known = records.objects.find(isKnownToGuests);
  if (known) {
    const reason = `a guest has been told to call "${known.address}" by the stack's present name`;
    fail('cannot-move', `The stack "${stack.name}" cannot become "${name}": ${reason}.`, {
      hint: `To change only its key, write "name: ${stack.name}" in place of "renamed_from".`,
    });
  }
  for (const record of records.objects)
    editor.save(record, { madeInStack: record.madeInStack ?? stack.name });
  editor.saveStack({ name });
}

function recordsOf({ records, stack }: Editor, address: Address): ResourceRecord[] {
  const { parentId, name } = requireResource(records, stack, address);
  return records.named(parentId, name);
}

function requireFree({ records }: Editor, move: Move): void {
  if (records.all.some(({ address }) => address === move.to))
    refuse(move, 'the stack has such a resource already');
  const object = records.objects.find(({ address }) => isWithin(move.to, address));
  if (object) refuse(move, `"${object.address}" is no nested stack`);
}

function swap(editor: Editor, move: Move): void {
  const { stack } = editor;
  swapResources(editor, move);
  // What leaves a protected nested stack stays protected.
  const inherited = stack.protections.some((address) => leaves(move, address)) ? [move.to] : [];
  const protections = stack.protections.map((address) => swapAddress(address, move));
  editor.saveStack({
    moves: [...(stack.moves ?? []), move],
    protections: [...new Set([...protections, ...inherited])],
  });
}

function noteTransfer(editor: Editor, transfer: Transfer): void {
  editor.saveStack({ transfers: [...(editor.stack.transfers ?? []), transfer] });
}

function addressAside(address: Address): Address {
  return toAddress(`${address} (old)`);
}

function isKnownToGuests(record: ResourceRecord): boolean {
  const notes = asObject(record)?.notes ?? {};
  return Boolean(notes.listener ?? notes.userId ?? notes.route);
}

function refuse({ from, to }: Move, why: string): never {
  return fail('cannot-move', `"${from}" cannot become "${to}": ${why}.`);
}
