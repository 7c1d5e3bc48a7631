import { fail, isDict, isList, toText, type Value } from '../document/index.ts';
import type { Session, StackView } from '../operations/index.ts';
import { awaitedHook } from '../operations/index.ts';

/** Clears the hooks that a signal names in `unset_hook`, and says whether it was such a signal. */
export async function clearHooks(
  { store }: Session,
  view: StackView,
  name: string,
  body: Value | undefined,
): Promise<boolean> {
  const named = isDict(body) ? body.get('unset_hook') : undefined;
  if (named === undefined) return false;
  const address = view.addressOf(name);
  const awaited = await awaitedHook(view.stateReader, view.root.record.id, address);
  for (const hook of (isList(named) ? named : [named]).map(toText)) {
    if (hook !== awaited) fail('no-such-hook', `"${name}" is not waiting at the hook "${hook}".`);
    await store.send(view.root.record.id, { kind: 'clear-hook', address, hook });
  }
  return true;
}
