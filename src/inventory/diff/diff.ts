import { isAbsolute } from 'node:path';
import { compareText, type Diagnostic, Diagnostics, fail } from '../../document/index.ts';
import { withDeclaredNodes } from '../generate/generate.ts';
import { hasFailed, type Inventory, type RenderedNode } from '../inventory.ts';
import { expandHome, isFolder } from '../model/storage.ts';
import { openInventory } from '../open.ts';
import { byRootCause, type FailedNode, type FormerSupplier } from '../render/causes.ts';
import { NodeSecrets } from '../secrets/node-secrets.ts';
import { type Settings, settingsFor } from '../settings.ts';
import { itemsAt } from '../tree/items.ts';
import { type Change, type ChangeGroup, compareNodes, groupChanges, maskChange } from './changes.ts';
import { atRevision } from './revision.ts';

export interface DiffRequest {
  /** Each is a folder or a Git revision. Without `after`, it is the model as it is on disk. */
  readonly before: string;
  readonly after?: string | undefined;
  readonly settings: Partial<Settings>;
  /** Take generated nodes' files as they are, rather than as their masters now declare them. */
  readonly skipsGenerating?: boolean | undefined;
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
  const { before, after, settings, skipsGenerating, showsSecrets = false } = request;
  const asDeclared = (inventory: Inventory): Inventory =>
    skipsGenerating ? inventory : withDeclaredNodes(inventory, new Diagnostics());
  return withSide(before, settings, (old) =>
    withSide(after, settings, (now) => compareInventories(asDeclared(old), asDeclared(now), showsSecrets)),
  );
}

function withSide<T>(side: string | undefined, given: Partial<Settings>, work: (model: Inventory) => T): T {
  if (side === undefined) return work(openInventory(given));
  const workIn = (folder: string, label?: (path: string) => string): T => {
    const inventory = openInventory({ ...given, inventory_base_uri: folder }, label);
    refuseFixedFolders(inventory.settings);
    return work(inventory);
  };
  if (isFolder(side)) return workIn(side);
  return atRevision(side, expandHome(settingsFor(given, new Diagnostics()).inventory_base_uri), workIn);
}

/** Both sides would read the same files, and so never differ. */
function refuseFixedFolders({ nodes_uri: nodes, classes_uri: classes }: Settings): void {
  const fixed = [nodes, classes].find((folder) => isAbsolute(expandHome(folder)));
  if (fixed === undefined) return;
  fail('bad-setting', `The folder ${fixed} is the same on both sides.`, {
    hint: "Give it from the model's folder, with -u or -c.",
  });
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
