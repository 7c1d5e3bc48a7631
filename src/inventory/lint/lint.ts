import { type Diagnostic, Diagnostics, Failure } from '../../document/index.ts';
import { withDeclaredNodes } from '../generate/generate.ts';
import { findMasters } from '../generate/master.ts';
import { offeredClasses } from '../generate/registered.ts';
import { hasFailed, type Inventory } from '../inventory.ts';
import type { Step } from '../model/ancestry.ts';
import type { Model } from '../model/model.ts';
import type { ModelFile } from '../model/storage.ts';
import { byRootCause, type FailedNode } from '../render/causes.ts';
import { BeatenValues } from './beaten.ts';
import { foreignClusters, isClusterClass, isOverridesClass, unusedClasses } from './classes.ts';
import { beatenClusterValues } from './cluster-values.ts';
import { Repeats } from './repeats.ts';

export interface LintReport {
  readonly nodes: number;
  readonly classes: number;
  /** Errors first. Then warnings, the likeliest to be mistakes first. */
  readonly findings: readonly Diagnostic[];
}

/** Checks a model as it is once its declared nodes are generated. */
export function lintInventory(given: Inventory): LintReport {
  const steps = lintSteps(given);
  let step = steps.next();
  while (!step.done) step = steps.next();
  return step.value;
}

/** As `lintInventory`, with a pause before each node, so that a caller can do other work or give up. */
export function* lintSteps(given: Inventory): Generator<void, LintReport> {
  const found = new Diagnostics();
  const inventory = withDeclaredNodes(given, found);
  const { model, nodeNames } = inventory;
  const repeats = new Repeats();
  const beaten = new BeatenValues();
  const reached = new Set<string>();
  const failures: FailedNode[] = [];
  const untraced = new Diagnostics();

  for (const name of nodeNames) {
    yield;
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
  const overrides = beaten.all.filter(({ loser }) => isOverridesClass(loser));
  const others = beaten.all.filter(({ loser }) => !isOverridesClass(loser));
  const errors = byRootCause(failures, model);
  const findings = [
    ...errors,
    ...beaten.byKey(overrides),
    ...foreignClusters(model),
    ...repeats.dualInheritance(),
    ...repeats.idleMentions(),
    ...beatenClusterValues(others, model),
    ...notIn(errors, [...found.all, ...faultsOfFiles(model)]),
    ...given.warnings.all.filter(({ code }) => code === 'unknown-setting'),
    ...inventory.warnings.all.filter(({ code }) => code !== 'unknown-setting'),
    // A node whose classes are not all known may use any of them.
    ...(untraced.hasErrors ? [] : unusedClasses(model, reached, offered)),
  ];
  return { nodes: nodeNames.length, classes: model.storage.classes.size, findings };
}

function faultsOfFiles(model: Model): Diagnostic[] {
  return [...model.storage.classes.values(), ...model.storage.nodes.values()].flatMap((file) =>
    faultsOf(file, model),
  );
}

export function faultsOf(file: ModelFile, model: Model): readonly Diagnostic[] {
  const definition = model.attempt(file);
  return definition instanceof Failure ? definition.diagnostics : definition.warnings;
}

function notIn(reported: readonly Diagnostic[], candidates: readonly Diagnostic[]): Diagnostic[] {
  const placeOf = ({ code, span }: Diagnostic): string => `${code} ${span?.source.name} ${span?.start}`;
  const places = new Set(reported.map(placeOf));
  return candidates.filter((each) => !places.has(placeOf(each)));
}
