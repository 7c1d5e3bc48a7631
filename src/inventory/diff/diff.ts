import { compareText, type Diagnostic, Diagnostics, isError, type Span } from '../../document/index.ts';
import { hasFailed, type Inventory } from '../inventory.ts';
import { byRootCause, type FormerSupplier } from '../model/failures.ts';
import { NodeSecrets } from '../secrets/node-secrets.ts';
import { type Outcome, Survey } from '../survey.ts';
import { itemsAt } from '../tree/items.ts';
import { type Change, type ChangeGroup, compareNodes, groupChanges, maskChange } from './changes.ts';
import { type SideOptions, withSide } from './sides.ts';

export interface DiffRequest extends SideOptions {
  /** Each is a folder or a Git revision. Without `after`, it is the model as it is on disk. */
  readonly before: string;
  readonly after?: string | undefined;
  readonly showsSecrets?: boolean | undefined;
  /** Keep a key's different changes apart, however many there are. */
  readonly showsVariants?: boolean | undefined;
}

export type NodeStatus =
  'unchanged' | 'changed' | 'added' | 'removed' | 'broken' | 'repaired' | 'still-broken';

export interface InventoryDiff {
  readonly nodes: readonly { name: string; status: NodeStatus }[];
  readonly groups: readonly ChangeGroup[];
  /** The faults that the later side has and the earlier one lacks, or that nothing could be compared. */
  readonly errors: readonly Diagnostic[];
  /** The later side's settings that do nothing, and the classes that a lenient run went without. */
  readonly warnings: readonly Diagnostic[];
  /** One node's changes, with each list as one value. */
  changesOf(name: string): Change[];
}

/** Past this many, a key's different changes are shown as one. */
const MAX_VARIANTS = 3;

const NOTHING_COMPARED: Diagnostic = {
  severity: 'error',
  code: 'nothing-compared',
  message: 'No node renders on both sides, so nothing was compared.',
  hint: 'Run "hearth inventory lint" on each side to see why. Install the classes that the model fetches, or add --lenient.',
};

/** Renders both sides, which exist for the length of `work`. */
export function withSurveys<T>(request: DiffRequest, work: (before: Survey, after: Survey) => T): T {
  const { skipsGenerating } = request;
  return withSide(request.before, { ...request, namesFilesAsOnDisk: false }, (old) =>
    withSide(request.after, request, (now) => {
      const after = new Survey(now, { skipsGenerating });
      return work(new Survey(old.borrowingFrom(after.inventory), { skipsGenerating }), after);
    }),
  );
}

export function diffSurveys(before: Survey, after: Survey, request: DiffRequest): InventoryDiff {
  const { delimiter, isLenient } = after.inventory.settings;
  const compare = (name: string, isByElement: boolean): Change[] => {
    const [old, now] = [before.outcomes.get(name), after.outcomes.get(name)];
    const bothRender = old && now && !hasFailed(old) && !hasFailed(now);
    return bothRender ? compareNodes(old, now, { delimiter, isByElement }) : [];
  };
  const mask = <T extends Change>(name: string, changes: readonly T[]): T[] => {
    if (request.showsSecrets || changes.length === 0) return [...changes];
    const secrets = [
      new NodeSecrets(before.inventory, name),
      new NodeSecrets(after.inventory, name),
    ] as const;
    return changes.map((change) => maskChange(change, ...secrets));
  };

  const names = [...new Set([...before.outcomes.keys(), ...after.outcomes.keys()])].sort(compareText);
  const changes = new Map(names.map((name) => [name, compare(name, true)]));
  const nodes = names.map((name) => ({
    name,
    status: statusOf(before.outcomes.get(name), after.outcomes.get(name), changes.get(name)?.length !== 0),
  }));
  const groups = groupChanges(changes, request.showsVariants ? Infinity : MAX_VARIANTS);
  const errors = newErrors(before, after);
  const isCompared = nodes.some(({ status }) => status === 'changed' || status === 'unchanged');
  return {
    nodes,
    groups: groups.map((group) => ({ ...group, changes: mask(group.nodes[0] ?? '', group.changes) })),
    errors: isCompared || errors.length > 0 ? errors : [NOTHING_COMPARED],
    warnings: after.inventory.warnings.all.filter(
      ({ code }) => code === 'unknown-setting' || (isLenient && code === 'class-skipped'),
    ),
    changesOf: (name) => mask(name, compare(name, false)),
  };
}

function newErrors(before: Survey, after: Survey): Diagnostic[] {
  const failures = after.failures.map((now) => {
    const old = before.outcomes.get(now.name);
    return { ...now, problems: newAmong(now.problems, old && hasFailed(old) ? old.problems : []) };
  });
  const errors = byRootCause(failures, after.inventory.model, suppliersIn(before.inventory));
  // A fault that stops the master rendering is reported already.
  const undeclared = newAmong(after.declarationFaults.all, before.declarationFaults.all).filter(
    (fault) => isError(fault) && !errors.some(({ span }) => isSamePlace(span, fault.span)),
  );
  return [...errors, ...undeclared];
}

function isSamePlace(left: Span | undefined, right: Span | undefined): boolean {
  return left?.source === right?.source && left?.start === right?.start;
}

/** Faults are matched by message, since an edit moves their lines. */
function newAmong<T extends Diagnostic>(later: readonly T[], earlier: readonly Diagnostic[]): T[] {
  const known = new Set(earlier.map(({ message }) => message));
  return later.filter(({ message }) => !known.has(message));
}

function statusOf(old: Outcome | undefined, now: Outcome | undefined, isChanged: boolean): NodeStatus {
  if (!now) return 'removed';
  if (hasFailed(now)) return old && hasFailed(old) ? 'still-broken' : 'broken';
  if (!old) return 'added';
  if (hasFailed(old)) return 'repaired';
  return isChanged ? 'changed' : 'unchanged';
}

function suppliersIn(inventory: Inventory): FormerSupplier {
  return (keys, name) => {
    const routes = new Map<string, readonly string[]>();
    const lineage = new Diagnostics().attempt(() =>
      inventory.lineage(name, (step) => step.outcome === 'merged' && routes.set(step.name, step.through)),
    );
    const files = lineage ? [...lineage.order, lineage.node] : [];
    const supplier = files.findLast(({ parameters }) => itemsAt(parameters, keys).length > 0);
    return supplier && { supplier, through: routes.get(supplier.name) ?? [] };
  };
}
