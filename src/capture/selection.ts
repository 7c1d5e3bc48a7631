import { didYouMean, fail } from '../document/index.ts';
import { Multimap } from '../graph/index.ts';
import type { Draft } from './drafts.ts';

/** The named servers and all that they need, less what anything else in the project needs too. */
export function selectServers(names: readonly string[], byId: ReadonlyMap<string, Draft>): Set<Draft> {
  const drafts = [...new Set(byId.values())].filter(({ isImplied }) => !isImplied);
  const servers = drafts.filter(({ type }) => type.impact?.isServer);
  const chosen = new Set(names.map((name) => serverCalled(name, servers)));
  const strangers = new Set(servers.filter((server) => !chosen.has(server)).map(({ id }) => id));

  const parts = new Multimap<Draft | undefined, Draft>();
  for (const draft of drafts) parts.add(byId.get(draft.belongsTo ?? ''), draft);
  const reach = (start: Iterable<Draft>, enters: (draft: Draft) => boolean): Set<Draft> => {
    const reached = new Set(start);
    for (const draft of reached) {
      const needed = draft.references.flatMap(({ id }) => byId.get(id) ?? []);
      for (const next of [...needed, ...parts.get(draft)]) if (enters(next)) reached.add(next);
    }
    return reached;
  };

  const isStrangers = ({ id, references }: Draft): boolean =>
    strangers.has(id) || references.some((reference) => strangers.has(reference.id));
  const needed = reach(chosen, (draft) => !isStrangers(draft));
  const others = drafts.filter((draft) => !needed.has(draft));
  const shared = reach(others, (draft) => !chosen.has(draft));
  return new Set([...needed].filter((draft) => !shared.has(draft) && !draft.isShared));
}

function serverCalled(name: string, servers: readonly Draft[]): Draft {
  const [first, second] = servers.filter(({ id, live }) => id === name || live.name === name);
  if (first && second) {
    fail(
      'ambiguous-name',
      `More than one server is called "${name}", such as ${first.id} and ${second.id}.`,
      {
        hint: 'Give the id of the one that you mean.',
      },
    );
  }
  const hint = didYouMean(
    name,
    servers.map(({ live }) => live.name ?? ''),
  );
  return first ?? fail('not-found', `There is no server "${name}".`, { hint });
}
