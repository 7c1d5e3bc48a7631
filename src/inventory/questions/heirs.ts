import { type Diagnostic, didYouMean, fail, type Span } from '../../document/index.ts';
import { groupBy } from '../../graph/index.ts';
import type { Inventory } from '../inventory.ts';
import { traceNode } from '../survey.ts';
import { forEachNode } from './each-node.ts';

export interface Heirs {
  /** The nodes that inherit the class, by the path that counts. The commonest first. */
  readonly paths: readonly { readonly through: readonly string[]; readonly nodes: readonly string[] }[];
  /** The classes that list it. */
  readonly mentions: readonly { readonly owner: string; readonly span: Span }[];
  readonly errors: readonly Diagnostic[];
}

export function heirsOf(given: Inventory, className: string, nodes?: readonly string[]): Heirs {
  const heirs: { name: string; through: readonly string[] }[] = [];
  const mentions = new Map<Span, string>();
  const { inventory, errors } = forEachNode(given, nodes, (inventory, name) => {
    const steps = traceNode(inventory, name).steps.filter((step) => step.name === className);
    if (steps[0]) heirs.push({ name, through: steps[0].through });
    for (const { mention, through } of steps)
      if (through.length > 0) mentions.set(mention.span, through.at(-1) ?? '');
  });
  for (const file of nodes ? [] : inventory.model.allClasses())
    for (const { name, span } of file.mentions) if (name === className) mentions.set(span, file.name);

  const { classes } = inventory.model.storage;
  if (!classes.has(className) && heirs.length === 0 && mentions.size === 0)
    fail('class-not-found', `There is no class "${className}".`, {
      hint: didYouMean(className, classes.keys()),
    });
  const paths = groupBy(heirs, ({ through }) => through.join(' '))
    .map((group) => ({ through: group[0].through, nodes: group.map(({ name }) => name) }))
    .sort((left, right) => right.nodes.length - left.nodes.length);
  return { paths, mentions: [...mentions].map(([span, owner]) => ({ owner, span })), errors };
}
