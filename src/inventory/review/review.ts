import { type Diagnostic, Diagnostics, isError, type Span } from '../../document/index.ts';
import { groupBy } from '../../graph/index.ts';
import type { ChangeGroup, Instance, SharedChange } from '../diff/changes.ts';
import { type DiffRequest, diffSurveys, type InventoryDiff, withSurveys } from '../diff/diff.ts';
import { forkPoint } from '../diff/sides.ts';
import type { Inventory, RenderedNode } from '../inventory.ts';
import type { Finding } from '../lint/finding.ts';
import { fingerprintsOf, lintSurvey } from '../lint/lint.ts';
import type { Survey } from '../survey.ts';
import { type Cause, CauseFinder, type PlacedCause } from './causes.ts';

export interface ExplainedChange extends SharedChange {
  readonly causes: readonly PlacedCause[];
}

export interface Review extends Pick<InventoryDiff, 'nodes' | 'errors'> {
  /** What the earlier side is: the base that was given, or the commit at which the head left it. */
  readonly base: string;
  readonly groups: readonly ChangeGroup<ExplainedChange>[];
  /** The lint findings that the earlier side lacks. */
  readonly findings: readonly Finding[];
  /** The settings that do nothing and the classes that are skipped, on the earlier side too. */
  readonly oldWarnings: readonly Diagnostic[];
}

/** What a pull request does to a model. */
export function reviewChange(request: DiffRequest): Review {
  const base = forkPoint(request.before, request.after, request.settings);
  return withSurveys({ ...request, before: base, namesFilesAsOnDisk: true }, (before, after) => {
    const { nodes, groups, errors, warnings } = diffSurveys(before, after, request);
    const linted = lintSurvey(after, fingerprintsOf(before)).findings;
    const findings = linted.filter((each) => !(isError(each) && isAmong(each, errors)));

    const causesOf = causeFinders(before, after);
    const explain = (change: SharedChange): ExplainedChange => ({
      ...change,
      causes: causesOf(change.instances),
    });
    return {
      base,
      nodes,
      errors,
      findings,
      oldWarnings: warnings.filter((each) => !isAmong(each, findings)),
      groups: groups.map((group) => ({ ...group, changes: group.changes.map(explain) })),
    };
  });
}

function isAmong({ code, span }: Diagnostic, others: readonly Diagnostic[]): boolean {
  return others.some(
    (each) => each.code === code && each.span?.source === span?.source && each.span?.start === span?.start,
  );
}

/** Nodes of one family change for the same reasons, unless their own files were edited. So one is asked for all. */
function causeFinders(before: Survey, after: Survey): (instances: readonly Instance[]) => PlacedCause[] {
  const finders = new Map<string, CauseFinder>();
  const likeness = ({ node }: Instance): string => {
    const [old, now] = [before, after].map(({ outcomes }) => outcomes.get(node) as RenderedNode);
    const [oldText, newText] = [before, after].map(
      ({ inventory }) => inventory.model.read(inventory.file(node)).span.source.text,
    );
    return oldText === newText ? `${old?.family} ${now?.family}` : `node ${node}`;
  };
  return (instances) => {
    const causes = groupBy(instances, likeness).flatMap(([{ node, change }]) => {
      const finder = finders.get(node) ?? new CauseFinder(before.inventory, after.inventory, node);
      finders.set(node, finder);
      return finder.causesOf(change);
    });
    return groupBy(causes, ({ action, span }) => `${action} ${span.source.name} ${span.start}`).map(
      ([first]) => ({ ...first, nearest: nearestPlace(first, after.inventory) }),
    );
  };
}

function nearestPlace({ action, owner, span }: Cause, { model }: Inventory): Span | undefined {
  if (!action.startsWith('no longer')) return span;
  const file = model.storage.classes.get(owner) ?? model.storage.nodes.get(owner);
  const source = file && new Diagnostics().attempt(() => model.read(file).span.source);
  return source?.span(source.lineStart(span.source.position(span.start).line));
}
