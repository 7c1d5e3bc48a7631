import { compareText, type Diagnostic, Diagnostics } from '../../document/index.ts';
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
  /** Why the nodes that are `broken` do not render. */
  readonly errors: readonly Diagnostic[];
}

type Outcome = RenderedNode | FailedNode | undefined;

export function diffInventories(request: DiffRequest): InventoryDiff {
  const { before, after, skipsGenerating, showsSecrets = false } = request;
  const asDeclared = (inventory: Inventory): Inventory =>
    skipsGenerating ? inventory : withDeclaredNodes(inventory, new Diagnostics());
  return withSide(before, request, (old) =>
    withSide(after, request, (now) => compareInventories(asDeclared(old), asDeclared(now), showsSecrets)),
  );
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
    if (status === 'broken') failures.push(now as FailedNode);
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
