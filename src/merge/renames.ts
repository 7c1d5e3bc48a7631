import type { Node, Scalar } from '../document/index.ts';
import type { Rename } from './assembly.ts';
import { mapChildren, stringIn } from './nodes.ts';
import type { Spelling } from './spelling.ts';

/** Points references to a server at its role. As in merge.py, a list of dependencies is left as it is. */
export function applyRenames(template: Node, renames: readonly Rename[], spelling: Spelling): Node {
  // A role's name may itself be renamed later.
  const finalNames = new Map<string | undefined, string>();
  for (const [from, to] of renames.toReversed()) finalNames.set(from, finalNames.get(to) ?? to);

  const renamed = (node: Node): Node => {
    const value = finalNames.get(stringIn(node));
    return value === undefined ? visit(node) : { kind: 'scalar', span: node.span, value };
  };
  const under = (node: Node, key?: Scalar): Node => {
    if (key === spelling.getResource || key === spelling.dependsOn) return renamed(node);
    if (node.kind !== 'list') return visit(node);
    const namesResource = (index: number): boolean =>
      key === 'AllowedResources' || (key === spelling.getAttr && index === 0);
    return {
      ...node,
      items: node.items.map((item, index) => (namesResource(index) ? renamed(item) : visit(item))),
    };
  };
  const visit = (node: Node): Node => mapChildren(node, under);
  return renames.length === 0 ? template : visit(template);
}
