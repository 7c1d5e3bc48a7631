import { Diagnostics, isDict, isList, listed, type Span, spell, type Value } from '../../document/index.ts';
import { groupBy } from '../../graph/index.ts';
import { type Change, compareNodes } from '../diff/changes.ts';
import { templatesIn, writtenValue } from '../explain/written.ts';
import { hasFailed, type Inventory } from '../inventory.ts';
import type { Lineage } from '../model/lineage.ts';
import { DIALECT_NAMES, type DialectName } from '../settings.ts';
import { type Survey, traceNode } from '../survey.ts';
import { overlaps } from '../syntax/path.ts';
import { referencesIn } from '../syntax/reference.ts';
import { itemsAt } from '../tree/items.ts';
import type { Finding, IsNew } from './finding.ts';

/** One thing that a node has otherwise in another dialect. */
interface Difference {
  readonly dialect: DialectName;
  readonly node: string;
  readonly subject: string;
  readonly span: Span;
  /** Whether other classes merge, rather than one value differing. */
  readonly isOfClasses: boolean;
}

/** Where another dialect would render the model too, and to another result. One warning for each file. */
export function dialectDependence(survey: Survey, isNew: IsNew): Finding[] {
  const { inventory } = survey;
  const { settings } = inventory;
  const samples = sampleNodes(survey);
  const differences = DIALECT_NAMES.filter((dialect) => dialect !== settings.dialect)
    .flatMap((dialect) => {
      const other = new Diagnostics().attempt(() => inventory.inDialect(dialect));
      return other ? samples.flatMap((name) => differencesOn(name, survey, other)) : [];
    })
    .filter(({ dialect, subject }) => isNew('dialect-dependent', dialect, subject));

  return groupBy(differences, ({ span }) => span.source.name)
    .sort(([left], [right]) => Number(right.isOfClasses) - Number(left.isOfClasses))
    .map((group) => {
      const [{ node, span }] = group;
      const dialects = [...new Set(group.map(({ dialect }) => dialect))];
      const [, ...others] = groupBy(group, (each) => each.span.start).map(([first]) => first);
      const subjects = listed([...new Set(group.map(({ subject }) => subject))]);
      return {
        severity: 'warning',
        code: 'dialect-dependent',
        message: `In ${listed(dialects)}, ${node} would differ in ${subjects}.`,
        span,
        concealed: true,
        related: others.map((each) => ({ span: each.span, message: each.subject })),
        hint: `Hearth reads this model as "${settings.dialect}". If it is written for another implementation, set "dialect".`,
      };
    });
}

/** One node of each cohort, and any whose own values are more than other plain strings. */
function sampleNodes({ inventory, cohorts }: Survey): string[] {
  const withoutText = (value: Value): Value => {
    if (isDict(value)) return [...value.values()].map(withoutText);
    if (isList(value)) return value.map(withoutText);
    return typeof value === 'string' && !value.includes('$') ? '' : value;
  };
  const outline = (name: string): string => {
    const { parameters, applications, environment } = inventory.model.read(inventory.file(name));
    return spell([withoutText(writtenValue(parameters)), applications, environment]);
  };
  return cohorts.flatMap(({ nodes }) => groupBy(nodes, outline).map(([first]) => first));
}

function differencesOn(node: string, { inventory, outcomes }: Survey, other: Inventory): Difference[] {
  const own = outcomes.get(node);
  if (!own || hasFailed(own)) return [];
  const theirs = other.attempt(node);
  if (hasFailed(theirs)) return [];
  const { dialect } = other.settings;

  const { lineage, steps } = traceNode(inventory, node);
  const otherSteps = traceNode(other, node).steps;
  const parting = steps.findIndex(({ name }, index) => name !== otherSteps[index]?.name);
  const step = steps[parting];
  if (step) {
    const subject = `its classes (${otherSteps[parting]?.name ?? 'none'} for ${step.name})`;
    return [{ dialect, node, subject, span: step.mention.span, isOfClasses: true }];
  }

  // What a node is told of its name always differs. That counts only where a value reads it.
  const changes = compareNodes(own, theirs, {
    delimiter: inventory.settings.delimiter,
    isByElement: false,
  }).filter(({ keysBefore }) => keysBefore[0] !== '_reclass_');
  return changes.flatMap((change) => {
    const span = placeOf(change, changes, lineage);
    const subject = change.section === 'parameters' ? `"${change.key}"` : `its ${change.section}`;
    return span ? { dialect, node, subject, span, isOfClasses: false } : [];
  });
}

/** Where a difference arises, or `undefined` if it only follows from one of the others. */
function placeOf(change: Change, all: readonly Change[], lineage: Lineage): Span | undefined {
  const { section, key, keysBefore } = change;
  if (section === 'applications') {
    const remover = [...lineage.order, lineage.node].find(({ applications }) =>
      applications.includes(`~${key}`),
    );
    return remover?.applicationSpans[remover.applications.indexOf(`~${key}`)] ?? lineage.node.span;
  }
  if (section !== 'parameters' && section !== 'exports') return lineage.node.span;

  const keys = keysBefore.map(String);
  const item = keys.map((_, at) => itemsAt(lineage[section], keys.slice(0, at + 1)).at(-1)).findLast(Boolean);
  if (!item) return lineage.node.span;
  const targets = templatesIn(item).flatMap(({ parts }) =>
    referencesIn(parts).flatMap((each) => (each.keys ? [each.keys] : [])),
  );
  const follows = all.some(
    (other) => other !== change && targets.some((target) => overlaps(target, other.keysBefore.map(String))),
  );
  return follows ? undefined : item.span;
}
