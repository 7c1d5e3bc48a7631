import type { Span } from '../../document/index.ts';
import type { Inventory } from '../inventory.ts';
import type { Step } from '../model/ancestry.ts';

export interface Branch {
  readonly name: string;
  /** Where it is mentioned. */
  readonly span: Span;
  readonly outcome: Step['outcome'];
  /** Where it comes in the merge order, from 1, even if that is thanks to another mention. */
  readonly position: number | undefined;
  readonly classes: Branch[];
}

/** Every mention of a class under a node, and the order in which they merge. */
export function classTree(inventory: Inventory, name: string): { order: string[]; classes: Branch[] } {
  const steps: Step[] = [];
  const order = inventory.lineage(name, (step) => steps.push(step)).order.map((each) => each.name);
  const positions = new Map(order.map((each, index) => [each, index + 1]));
  const classes: Branch[] = [];
  const levels = [classes];
  for (const { name, mention, outcome, through } of steps) {
    const branch = { name, span: mention.span, outcome, position: positions.get(name), classes: [] };
    levels[through.length]?.push(branch);
    levels[through.length + 1] = branch.classes;
  }
  return { order, classes };
}
