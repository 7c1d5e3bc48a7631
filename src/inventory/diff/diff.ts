import { compareText, type Diagnostic, Diagnostics, isError } from '../../document/index.ts';
import { withDeclaredNodes } from '../generate/generate.ts';
import { hasFailed, type Inventory, type RenderedNode } from '../inventory.ts';
import { byRootCause, type FailedNode, type FormerSupplier } from '../render/causes.ts';
import { NodeSecrets } from '../secrets/node-secrets.ts';
import { itemsAt } from '../tree/items.ts';
import { type Change, type ChangeGroup, compareNodes, groupChanges, maskChange } from './changes.ts';
import { type SideOptions, withSide } from './sides.ts';

export interface DiffRequest extends SideOptions {
  /** Each is a folder or a Git revision. Without `after`, it is the model as it is on disk. */
  readonly before: string;
  readonly after?: string | undefined;
  readonly showsSecrets?: boolean | undefined;
}

export type NodeStatus =
  'unchanged' | 'changed' | 'added' | 'removed' | 'broken' | 'repaired' | 'still-broken';

export interface InventoryDiff {
  readonly nodes: readonly { name: string; status: NodeStatus; changes: readonly Change[] }[];
  readonly groups: readonly ChangeGroup[];
  /** The faults that the later side has and the earlier one lacks, or that nothing could be compared. */
  readonly errors: readonly Diagnostic[];
}

const NOTHING_COMPARED: Diagnostic = {
  severity: 'error',
  code: 'nothing-compared',
  message: 'No node renders on both sides, so nothing was compared.',
  hint: 'Run "hearth inventory lint" on each side to see why. Classes that the model installs must be in place.',
};

type Outcome = RenderedNode | FailedNode | undefined;

export function diffInventories(request: DiffRequest): InventoryDiff {
  const { before, after, skipsGenerating, showsSecrets = false } = request;
  const [oldFaults, newFaults] = [new Diagnostics(), new Diagnostics()];
  const asDeclared = (inventory: Inventory, faults: Diagnostics): Inventory =>
    skipsGenerating ? inventory : withDeclaredNodes(inventory, faults);
  const diff = withSide(before, request, (old) =>
    withSide(after, request, (now) =>
      compareInventories(asDeclared(old, oldFaults), asDeclared(now, newFaults), showsSecrets),
    ),
  );
  // A fault that stops the master rendering is reported already.
  const undeclared = newAmong(newFaults.all, oldFaults.all).filter(isError);
  const errors = [
    ...diff.errors,
    ...undeclared.filter(({ span }) => !diff.errors.some((one) => one.span === span)),
  ];
  const isCompared = diff.nodes.some(({ status }) => status === 'changed' || status === 'unchanged');
  return { ...diff, errors: isCompared || errors.length > 0 ? errors : [NOTHING_COMPARED] };
}

function compareInventories(before: Inventory, after: Inventory, showsSecrets: boolean): InventoryDiff {
  const attempt = (inventory: Inventory, name: string): Outcome =>
    inventory.model.storage.nodes.has(name) ? inventory.attempt(name) : undefined;
  const failures: FailedNode[] = [];
  const names = [...new Set([...before.nodeNames, ...after.nodeNames])].sort(compareText);
  const nodes = names.map((name) => {
    const [old, now] = [attempt(before, name), attempt(after, name)];
    const bothRender = old && now && !hasFailed(old) && !hasFailed(now);
    const changes = bothRender ? compareNodes(old, now, after.settings.delimiter) : [];
    const status = statusOf(old, now, changes.length > 0);
    if (now && hasFailed(now)) {
      const problems = newAmong(now.problems, old && hasFailed(old) ? old.problems : []);
      failures.push({ ...now, problems });
    }
    if (showsSecrets || changes.length === 0) return { name, status, changes };
    const secrets = [new NodeSecrets(before, name), new NodeSecrets(after, name)] as const;
    return { name, status, changes: changes.map((change) => maskChange(change, ...secrets)) };
  });
  return {
    nodes,
    groups: groupChanges(nodes),
    errors: byRootCause(failures, after.model, suppliersIn(before)),
  };
}

/** Faults are matched by message, since an edit moves their lines. */
function newAmong<T extends Diagnostic>(later: readonly T[], earlier: readonly Diagnostic[]): T[] {
  const known = new Set(earlier.map(({ message }) => message));
  return later.filter(({ message }) => !known.has(message));
}

function statusOf(old: Outcome, now: Outcome, isChanged: boolean): NodeStatus {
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
