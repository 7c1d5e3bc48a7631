import type { Value } from '../../document/index.ts';
import { Contexts, Timer } from '../../engine/index.ts';
import type { Context } from '../../resources/index.ts';
import type { Address, ResourceRecord } from '../../state/index.ts';
import type { RootStack } from '../../store/index.ts';
import { Records } from '../../tree/index.ts';
import { StackView } from '../queries/stack-view.ts';
import type { Session } from '../session/session.ts';
import { loadRecords, requireResource, requireStack } from '../session/stored-stack.ts';

/** The target of a signal or of a read of metadata: one record, and the stack that it is in. */
export interface GuestResource {
  readonly view: StackView;
  readonly record: ResourceRecord;
}

/** @param address The resource's address in the root stack `name`, such as `web/0/server`. */
export async function guestResourceAt(
  session: Session,
  name: string,
  address: Address,
): Promise<GuestResource> {
  const { stateReader } = session.store;
  const { record: stack } = await requireStack(session, name);
  const records = await loadRecords(session, stack);
  const addressed = requireResource(records, stack, address);
  const owners: ResourceRecord[] = [];
  for (let next = records.parentOf(addressed); next; next = records.parentOf(next)) owners.unshift(next);
  const view = new StackView(session, stateReader, (await stateReader.stack(stack.id)) as RootStack, owners);
  // While a replacement is being made, guests talk to the replacement.
  return { view, record: (await view.member(addressed.name))?.record ?? addressed };
}

/** The context for a handler that runs outside any run. It knows only this record, its stacks and `peers`. */
export function contextOf(
  { view, record }: GuestResource,
  peers: readonly ResourceRecord[] = [],
  metadata: Value = null,
): Context {
  const { session, root, owners } = view;
  const contexts = new Contexts(session, root.record.name, new Records([...owners, ...peers, record]));
  return contexts.for(record, new Timer(session.clock), metadata);
}
