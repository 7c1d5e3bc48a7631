import { listed } from '../document/index.ts';

export function onNodes(nodes: Iterable<string>): string {
  const names = [...nodes];
  return names.length > 2 ? `on ${names.length} nodes (${names[0]}, ...)` : `on ${listed(names)}`;
}
