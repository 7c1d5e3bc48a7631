import { type Dict, Failure } from '../../document/index.ts';
import type { ApplyRequest } from '../../state/index.ts';
import type { StackInputs } from '../../template/index.ts';
import type { Scope } from '../../tree/index.ts';
import type { GuardSettings } from '../guards/policies.ts';
import { withResolvedReferences } from '../inventory.ts';
import { openLinkConsumer, readLinkedOutputs } from '../queries/linked-outputs.ts';
import type { RequestSource } from '../request-source.ts';
import { redactingErrors, type Session } from '../session/session.ts';
import { type Link, withLinkedParameters } from './links.ts';

/** One of the stacks that are planned and applied together. In a list, each comes after all that it needs. */
export interface LinkedStack {
  /** Identifies the stack among the others. Names cannot, since stacks in different clouds may share one. */
  readonly key: string;
  readonly name: string;
  /** That of its request's rules. It is needed earlier, to find and lock the stack. */
  readonly renamedFrom?: string | undefined;
  readonly session: Session;
  /** The keys of the stacks that must be built before this one. */
  readonly needs: readonly string[];
  /** The parameters that other stacks' outputs give, and that `request` therefore lacks. */
  readonly links: readonly Link[];
  readonly request: RequestSource<ApplyRequest>;
  /** The values of parameters that are unknown in `request`. The plan does without them, and the run uses them. */
  readonly lateValues?: Dict | undefined;
  readonly guardSettings: GuardSettings;
}

/** For each stack, the keys of all the stacks that it needs, directly or not. */
export function upstreamOf(stacks: readonly LinkedStack[]): ReadonlyMap<string, ReadonlySet<string>> {
  const upstream = new Map<string, Set<string>>();
  for (const { key, needs } of stacks)
    upstream.set(key, new Set(needs.flatMap((other) => [other, ...(upstream.get(other) ?? [])])));
  return upstream;
}

/**
 * Adds the values that the stack takes from the others, through its links or its model's references.
 * @param planned The others as their plans would leave them, by key. By default, they are read as they are.
 */
export async function withOutputsOfOthers(
  own: StackInputs,
  { key, name, session, links }: LinkedStack,
  all: readonly LinkedStack[],
  planned?: ReadonlyMap<string, Scope>,
): Promise<StackInputs> {
  const rootsByName = all.flatMap((other) => {
    const root = other.session.store.project === session.store.project && planned?.get(other.key);
    return root ? [[other.name, root] as const] : [];
  });
  const inputs = await withResolvedReferences(session, own, new Map(rootsByName));
  if (links.length === 0) return inputs;
  const upstream = upstreamOf(all).get(key);
  const unrelated = all.filter((other) => other.key !== key && !upstream?.has(other.key));
  const consumer = await openLinkConsumer(
    session,
    name,
    unrelated.map((other) => other.name),
  );
  return withLinkedParameters(inputs, links, (sourceKey) => {
    const source = all.find((other) => other.key === sourceKey) as LinkedStack;
    return readLinkedOutputs(source.session, source.name, consumer, planned?.get(sourceKey));
  });
}

/** Does one stack's part of the work. If there are several stacks, its errors name the stack. */
export async function forStack<T>(
  { key, session }: LinkedStack,
  all: readonly LinkedStack[],
  work: () => Promise<T>,
): Promise<T> {
  try {
    return await redactingErrors(session, work);
  } catch (error) {
    if (all.length === 1 || !(error instanceof Failure)) throw error;
    throw new Failure(error.diagnostics.map((one) => ({ ...one, message: `${key}: ${one.message}` })));
  }
}
