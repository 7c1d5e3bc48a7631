import { Failure } from '../document/index.ts';
import { type AdoptedState, reusesNames } from '../resources/index.ts';
import type { Desired } from './desired.ts';
import { mentionKey, mentionsIn } from './names.ts';
import type { Observer } from './observer.ts';
import type { Scope } from './scope.ts';

/** The evidence of which objects a resource really uses. */
export interface NameEvidence extends Pick<AdoptedState, 'uses'> {
  /** Everything that is reported of the resource, to search for ids. */
  readonly text: string;
}

/**
 * Finds the id that each name in a resource's properties meant when it was built. Since then an image may
 * have been uploaded again or a flavor deleted, and an administrator sees every project's `private`. A name
 * that cannot be traced maps to itself.
 */
export async function traceNames(
  written: Desired,
  observer: Observer,
  { uses = {}, text }: NameEvidence,
): Promise<Record<string, string>> {
  const traced = mentionsIn(written).map(async (mention) => {
    const { kind, name } = mention;
    const used = uses[kind] ?? [];
    const onlyUsed = new Set(used).size === 1 ? used[0] : undefined;
    if (reusesNames(kind) && onlyUsed) return [mentionKey(mention), onlyUsed] as const;
    const id = await observer.lookUp(kind, name).catch((error) => {
      const [{ code = '', facts = {} } = {}] = error instanceof Failure ? error.diagnostics : [];
      if (code !== 'not-found' && code !== 'ambiguous-name') throw error;
      const candidates = facts.ids?.split(' ') ?? [];
      return candidates.find((one) => used.includes(one) || text.includes(one)) ?? onlyUsed ?? name;
    });
    return [mentionKey(mention), id] as const;
  });
  return Object.fromEntries(await Promise.all(traced));
}

/** The names that the parameters look up. They were checked when the stack was built, and the objects need not exist any more. */
export function lookupsIn(scope: Scope): string[] {
  const own = scope.blueprint.lookups.map(({ kind, value: name }) => mentionKey({ kind, name }));
  const nested = scope.members.flatMap((name) => scope.nestedScope(name) ?? []);
  return [...new Set([...own, ...nested.flatMap(lookupsIn)])];
}
