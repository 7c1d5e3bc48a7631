import { type Diagnostic, Diagnostics, Failure } from '../../document/index.ts';
import { withDeclaredNodes } from '../generate/generate.ts';
import type { Inventory } from '../inventory.ts';
import { byRootCause, type FailedNode } from '../model/failures.ts';

/**
 * Asks something of each node, declared ones included.
 * @returns The errors of the nodes whose classes cannot be found, and which the answer therefore lacks.
 */
export function forEachNode(
  given: Inventory,
  nodes: readonly string[] | undefined,
  ask: (inventory: Inventory, name: string) => void,
): { inventory: Inventory; errors: Diagnostic[] } {
  const inventory = withDeclaredNodes(given, new Diagnostics());
  const failures: FailedNode[] = [];
  for (const name of inventory.select(nodes)) {
    try {
      ask(inventory, name);
    } catch (error) {
      if (!(error instanceof Failure)) throw error;
      failures.push({ name, problems: error.diagnostics, order: [] });
    }
  }
  return { inventory, errors: byRootCause(failures, inventory.model) };
}
