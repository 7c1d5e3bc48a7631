import { type Diagnostic, Diagnostics, Failure } from '../../document/index.ts';
import { withDeclaredNodes } from '../generate/generate.ts';
import { findMasters } from '../generate/master.ts';
import { offeredClasses } from '../generate/registered.ts';
import { groupBy } from '../group.ts';
import { hasFailed, type Inventory } from '../inventory.ts';
import type { Step } from '../model/ancestry.ts';
import type { Model } from '../model/model.ts';
import { byRootCause, type FailedNode } from '../render/causes.ts';
import { counted, listed, onNodes } from '../wording.ts';
import { BeatenValues, type Defeat } from './beaten.ts';
import { foreignClusters, isClusterClass, isOverridesClass, unusedClasses } from './classes.ts';
import { Repeats } from './repeats.ts';

export interface LintReport {
  readonly nodes: number;
  readonly classes: number;
  /** Errors first. Then warnings, the likeliest to be mistakes first. */
  readonly findings: readonly Diagnostic[];
}

/** Checks a model as it is once its declared nodes are generated. */
export function lintInventory(given: Inventory): LintReport {
  const found = new Diagnostics();
  const inventory = withDeclaredNodes(given, found);
  const { model, nodeNames } = inventory;
  const repeats = new Repeats();
  const beaten = new BeatenValues();
  const reached = new Set<string>();
  const failures: FailedNode[] = [];
  const untraced = new Diagnostics();

  for (const name of nodeNames) {
    const outcome = inventory.attempt(name);
    if (hasFailed(outcome)) failures.push(outcome);
    untraced.attempt(() => {
      const steps: Step[] = [];
      const lineage = inventory.lineage(name, (step) => steps.push(step));
      const evaluation = inventory.evaluate(lineage);
      repeats.check(lineage, steps);
      for (const owner of lineage.order) {
        reached.add(owner.name);
        if (isClusterClass(owner.name) || isOverridesClass(owner.name))
          beaten.check(lineage, evaluation, owner);
      }
    });
  }

  const offered = findMasters(inventory).flatMap(
    (name) => found.attempt(() => offeredClasses(inventory, name, found)) ?? [],
  );
  const [overrides, others] = [true, false].map((wanted) =>
    beaten.all.filter(({ loser }) => isOverridesClass(loser) === wanted),
  );
  const errors = byRootCause(failures, model);
  const findings = [
    ...errors,
    ...beaten.byKey(overrides),
    ...foreignClusters(model),
    ...repeats.dualInheritance(),
    ...repeats.idleMentions(),
    ...beatenClusterValues(others ?? [], model),
    ...notIn(errors, [...found.all, ...faultsOfFiles(model)]),
    ...given.warnings.all.filter(({ code }) => code === 'unknown-setting'),
    ...inventory.warnings.all.filter(({ code }) => code !== 'unknown-setting'),
    // A node whose classes are not all known may use any of them.
    ...(untraced.hasErrors ? [] : unusedClasses(model, reached, offered)),
  ];
  return { nodes: nodeNames.length, classes: model.storage.classes.size, findings };
}

function faultsOfFiles(model: Model): Diagnostic[] {
  return [...model.storage.classes.values(), ...model.storage.nodes.values()].flatMap((file) => {
    const definition = model.attempt(file);
    return definition instanceof Failure ? definition.diagnostics : definition.warnings;
  });
}

function notIn(reported: readonly Diagnostic[], candidates: readonly Diagnostic[]): Diagnostic[] {
  const placeOf = ({ code, span }: Diagnostic): string => `${code} ${span?.source.name} ${span?.start}`;
  const places = new Set(reported.map(placeOf));
  return candidates.filter((each) => !places.has(placeOf(each)));
}

/**
 * One warning for each pair of classes. A generic class that beats a cluster's comes first, and a class
 * that inherits the one it beats comes last: that is often just what was meant.
 */
function beatenClusterValues(defeats: readonly Defeat[], model: Model): Diagnostic[] {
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
