import { counted, Failure, listed } from '../../document/index.ts';
import { groupBy } from '../../graph/index.ts';
import type { Defeat } from '../explain/beaten.ts';
import type { Model } from '../model/model.ts';
import { onNodes } from '../wording.ts';
import { isClusterClass, isOverridesClass } from './classes.ts';
import type { Finding } from './finding.ts';

/**
 * One warning for each pair of classes. A generic class that beats a cluster's comes first, and a class
 * that inherits the one it beats comes last: that is often just what was meant.
 */
export function beatenClusterValues(defeats: readonly Defeat[], model: Model): Finding[] {
  const suspicion = ([{ winner, loser }]: readonly [Defeat, ...Defeat[]]): number =>
    inherits(winner, loser, model) ? 0 : isClusterClass(winner) ? 1 : 2;
  const pairs = groupBy(
    defeats.filter(({ isByNode, winner }) => !isByNode && !isOverridesClass(winner)),
    ({ loser, winner }) => `${loser} ${winner}`,
  );
  return pairs
    .map((group) => ({ group, rank: suspicion(group) }))
    .sort((left, right) => right.rank - left.rank || right.group.length - left.group.length)
    .map(({ group, rank }) => {
      const [{ loser, winner, lost }] = group;
      const nodes = new Set(group.flatMap((each) => [...each.nodes]));
      const keys = listed(group.map((each) => `"${each.lost.path}"`));
      return {
        severity: 'warning',
        code: rank > 0 ? 'beaten-value' : 'refined-value',
        message: `${winner} replaces ${counted(group.length, 'value')} of ${loser} ${onNodes(nodes)}: ${keys}.`,
        span: lost.span,
        concealed: true,
        changesValues: rank > 0,
        related: group.flatMap((each) => [
          ...(each.lost === lost ? [] : [{ span: each.lost.span, message: `"${each.lost.path}" loses` }]),
          { span: each.won.span, message: `"${each.won.path}" wins` },
        ]),
        hint:
          rank > 0
            ? `${winner} does not inherit ${loser}. It wins only because it is reached later.`
            : undefined,
      };
    });
}

function inherits(heir: string, ancestor: string, model: Model): boolean {
  const names = new Set([heir]);
  for (const name of names) {
    const file = model.storage.classes.get(name);
    const definition = file && model.attempt(file);
    if (definition && !(definition instanceof Failure))
      for (const each of definition.mentions) names.add(each.name);
  }
  return names.has(ancestor);
}
