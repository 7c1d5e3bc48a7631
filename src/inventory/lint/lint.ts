import { join, resolve } from 'node:path';
import { type Diagnostic, Diagnostics, Failure, isError } from '../../document/index.ts';
import { withSide } from '../diff/sides.ts';
import { BeatenValues, type Defeat } from '../explain/beaten.ts';
import type { Inventory } from '../inventory.ts';
import { byRootCause } from '../model/failures.ts';
import type { Model } from '../model/model.ts';
import { expandHome, isWithin, type ModelFile } from '../model/storage.ts';
import { openInventory } from '../open.ts';
import type { Settings } from '../settings.ts';
import { finish, Survey } from '../survey.ts';
import {
  foreignClusters,
  isClusterClass,
  isOverridesClass,
  offeredClassesIn,
  unusedClasses,
} from './classes.ts';
import { beatenClusterValues } from './cluster-values.ts';
import { dialectDependence } from './dialects.ts';
import type { Finding, IsNew } from './finding.ts';
import { idleOverrides } from './idle-overrides.ts';
import { Repeats } from './repeats.ts';
import { yamlTraps } from './yaml-traps.ts';

export interface LintRequest {
  readonly settings: Partial<Settings>;
  /** Names or globs. Only these nodes and their classes are checked. */
  readonly nodes?: readonly string[] | undefined;
  /** A folder or a Git revision, whose findings are left out. */
  readonly since?: string | undefined;
  /** The fingerprints of more findings to leave out. */
  readonly known?: ReadonlySet<string> | undefined;
}

/** The fingerprints of the findings to leave out. */
type KnownFindings = Pick<ReadonlySet<string>, 'has'>;

export interface LintReport {
  readonly nodes: number;
  readonly classes: number;
  /** Errors first. Then the warnings that change a value, then the rest, each with the likeliest mistakes first. */
  readonly findings: readonly Finding[];
  /** Of all that was found, whether or not it was left out. */
  readonly fingerprints: ReadonlySet<string>;
}

/** Checks a model as it is once its declared nodes are generated. */
export function lintInventory({ settings, nodes, since, known = new Set() }: LintRequest): LintReport {
  const survey = new Survey(openInventory(settings), { nodes });
  const earlier =
    since === undefined
      ? []
      : withSide(since, { settings }, (old) =>
          fingerprintsOf(new Survey(old.borrowingFrom(survey.inventory))),
        );
  return lintSurvey(survey, new Set([...known, ...earlier]));
}

/** As `lintInventory`, with a pause before each node and each check, so that a caller can do other work or give up. */
export function* lintSteps(inventory: Inventory): Generator<void, LintReport> {
  return yield* surveySteps(new Survey(inventory), new Set());
}

export function lintSurvey(survey: Survey, known: KnownFindings): LintReport {
  return finish(surveySteps(survey, known));
}

export function fingerprintsOf(survey: Survey): ReadonlySet<string> {
  return lintSurvey(survey, { has: () => true }).fingerprints;
}

function* surveySteps(survey: Survey, known: KnownFindings): Generator<void, LintReport> {
  yield* survey.renderSteps();
  const { inventory, cohorts } = survey;
  const { model } = inventory;
  const fingerprints = new Set<string>();
  const isNew: IsNew = (...words) => {
    fingerprints.add(words.join(' '));
    return !known.has(words.join(' '));
  };
  // The checks render values that no node has, and the warnings about those are not the model's.
  const renderingWarnings = inventory.warnings.all;

  const reached = new Set(cohorts.flatMap(({ lineage }) => lineage.order.map(({ name }) => name)));
  const isNarrowed = survey.outcomes.size < model.storage.nodes.size || holdsPartOfTheNodes(inventory);
  const files = [
    ...[...model.storage.classes.values()].filter(({ name }) => !isNarrowed || reached.has(name)),
    ...[...survey.outcomes.keys()].map((name) => inventory.file(name)),
  ];
  const definitions = files.flatMap((file) => new Diagnostics().attempt(() => model.read(file)) ?? []);

  const repeats = new Repeats(survey);
  const defeats = beatenValues(survey).filter(({ loser, winner, lost }) =>
    isNew('beaten', loser, winner, lost.path),
  );
  const offered = offeredClassesIn(survey);
  const ofOverrides = defeats.filter(({ loser }) => isOverridesClass(loser));
  const ofClusters = defeats.filter(({ loser }) => !isOverridesClass(loser));
  const checks: (() => readonly Finding[])[] = [
    () => BeatenValues.byKey(ofOverrides).map((each) => ({ ...each, changesValues: true })),
    () => foreignClusters(model, definitions, isNew),
    () => repeats.dualInheritance(isNew),
    () => repeats.idleMentions(isNew),
    () => beatenClusterValues(ofClusters, model),
    () => yamlTraps(definitions, model.settings, isNew),
    () => idleOverrides(survey, definitions, isNew),
    () => faults(survey, files, isNew),
    () => dialectDependence(survey, isNew),
    () => renderingWarnings.filter(({ code, message }) => isNew(code, message)),
    // A node that is not checked, or whose classes are not all known, may use any class.
    () => (isNarrowed || !survey.isWhollyTraced ? [] : unusedClasses(model, reached, offered, isNew)),
  ];
  let all: Finding[] = [];
  for (const check of checks) {
    yield;
    all = all.concat(check());
  }

  const rank = (finding: Finding): number => (isError(finding) ? 0 : finding.changesValues ? 1 : 2);
  return {
    nodes: survey.outcomes.size,
    classes: isNarrowed ? reached.size : model.storage.classes.size,
    findings: all.sort((left, right) => rank(left) - rank(right)),
    fingerprints,
  };
}

/** Whether `nodes_uri` names a folder inside the usual one, as `nodes/cluster-a` does. */
export function holdsPartOfTheNodes({ settings, model }: Inventory): boolean {
  const { nodesFolder } = model.storage;
  const usual = ['nodes', 'targets'].map((name) =>
    join(resolve(expandHome(settings.inventory_base_uri)), name),
  );
  return usual.some((folder) => folder !== nodesFolder && isWithin(nodesFolder, folder));
}

function beatenValues({ inventory, cohorts }: Survey): Defeat[] {
  const beaten = new BeatenValues();
  for (const { lineage, nodes } of cohorts) {
    const evaluation = inventory.evaluate(lineage);
    for (const owner of lineage.order) {
      if (!isOverridesClass(owner.name)) {
        if (isClusterClass(owner.name)) beaten.check(lineage, evaluation, owner, [], nodes);
      } else if (owner.parameters.members.length > 0) {
        // An override that a node's own value beats is a finding, so each node is looked at.
        for (const own of nodes.map((name) => inventory.lineage(name)))
          beaten.check(own, inventory.evaluate(own), owner);
      }
    }
  }
  return beaten.all;
}

/** The errors of nodes, then whatever else is wrong with a declaration or a file. */
function faults(survey: Survey, files: readonly ModelFile[], isNew: IsNew): Diagnostic[] {
  const { model } = survey.inventory;
  const failures = survey.failures.map((node) => ({
    ...node,
    problems: node.problems.filter(({ code, message }) => isNew(code, node.name, message)),
  }));
  const ofFiles = files.flatMap((file) =>
    faultsOf(file, model).filter(({ code, message }) => isNew(code, file.name, message)),
  );
  const ofDeclarations = survey.declarationFaults.all.filter(({ code, message }) => isNew(code, message));

  const errors = byRootCause(failures, model);
  const placeOf = ({ code, span }: Diagnostic): string => `${code} ${span?.source.name} ${span?.start}`;
  const reported = new Set(errors.map(placeOf));
  return [...errors, ...[...ofDeclarations, ...ofFiles].filter((each) => !reported.has(placeOf(each)))];
}

export function faultsOf(file: ModelFile, model: Model): readonly Diagnostic[] {
  const definition = model.attempt(file);
  return definition instanceof Failure ? definition.diagnostics : definition.warnings;
}
