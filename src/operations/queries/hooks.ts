import type { Address } from '../../state/index.ts';
import { ROOT } from '../../state/index.ts';
import type { StateReader } from '../../store/index.ts';

/** The hook at which a resource is waiting, if it is. */
export async function awaitedHook(
  stateReader: StateReader,
  rootId: string,
  address: Address,
): Promise<string | undefined> {
  for (const event of await stateReader.events(rootId, 'desc')) {
    // An event of the stack itself marks the edge of a run, and no pause outlasts its run.
    if (event.address === ROOT) return undefined;
    if (event.address === address && event.hook) return event.hook.cleared ? undefined : event.hook.name;
  }
  return undefined;
}
