import {
  type LinkedOutput,
  openLinkConsumer,
  readLinkedOutputs,
  type Session,
} from '../../operations/index.ts';
import type { Scope } from '../../tree/index.ts';
import type { CloudFlags } from '../flags.ts';
import type { PlacedStack, Subject } from './project.ts';
import { inSession } from './session.ts';

/** The outputs that stacks would have after their own plans, as each stack that takes them would see them. */
export class PlannedOutputs {
  readonly #byLink = new Map<string, readonly LinkedOutput[]>();

  /** @param root The stack as its plan would leave it. It can be read only while `session` is open. */
  async add(session: Session, source: Subject<CloudFlags>, root: Scope): Promise<void> {
    for (const { name, flags, unrelated } of source.consumers ?? []) {
      const consumer = await inSessionOf(flags, session, source.flags, (own) =>
        openLinkConsumer(own, name, unrelated),
      );
      this.#byLink.set(
        `${source.key} ${name}`,
        await readLinkedOutputs(session, source.name, consumer, root),
      );
    }
  }

  get(sourceKey: string, consumer: string): readonly LinkedOutput[] | undefined {
    return this.#byLink.get(`${sourceKey} ${consumer}`);
  }
}

/** The outputs that `subject` takes from the stack with this key, as that stack now is. */
export async function currentOutputs(
  session: Session,
  { name, flags, links, unrelated = [] }: Subject<CloudFlags>,
  key: string,
): Promise<readonly LinkedOutput[]> {
  const source = links.find((link) => link.stack === key)?.source as PlacedStack;
  const consumer = await openLinkConsumer(session, name, unrelated);
  return inSessionOf(source.flags, session, flags, (own) => readLinkedOutputs(own, source.name, consumer));
}

/** Uses the open session if it is for the wanted cloud. */
function inSessionOf<T>(
  wanted: CloudFlags,
  open: Session,
  flagsOfOpen: CloudFlags,
  work: (session: Session) => Promise<T>,
): Promise<T> {
  return wanted.osCloud === flagsOfOpen.osCloud ? work(open) : inSession(wanted, work);
}
