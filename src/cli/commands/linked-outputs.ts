import {
  type LinkedOutput,
  openLinkConsumer,
  readLinkedOutputs,
  type Session,
} from '../../operations/index.ts';
import type { CloudFlags } from '../flags.ts';
import type { PlacedStack, Subject } from './project.ts';
import { inSession } from './session.ts';

/** The outputs that `subject` takes from the stack with this key, as that stack now is. */
export async function currentOutputs(
  session: Session,
  { name, flags, links, unrelated = [] }: Subject<CloudFlags>,
  key: string,
): Promise<readonly LinkedOutput[]> {
  const source = links.find((link) => link.stack === key)?.source as PlacedStack;
  const consumer = await openLinkConsumer(session, name, unrelated);
  const read = (own: Session): Promise<LinkedOutput[]> => readLinkedOutputs(own, source.name, consumer);
  return source.flags.osCloud === flags.osCloud ? read(session) : inSession(source.flags, read);
}
