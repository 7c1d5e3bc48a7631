import type { Resource } from '../wire.ts';

/** Each resource is in the layer below the last one that it needs. They come in an order that they can be built in. */
export function layersOf(resources: readonly Resource[]): Resource[][] {
  const depths = new Map<string, number>();
  const layers: Resource[][] = [];
  for (const resource of resources) {
    const depth = resource.needs.reduce(
      (deepest, needed) => Math.max(deepest, (depths.get(needed) ?? -1) + 1),
      0,
    );
    depths.set(resource.address, depth);
    layers[depth] ??= [];
    layers[depth].push(resource);
  }
  return layers;
}

/** Where an arrow key leads from `address`. */
export function neighbour(layers: readonly Resource[][], address: string, key: string): Resource | undefined {
  const row = layers.findIndex((layer) => layer.some((one) => one.address === address));
  const column = layers[row]?.findIndex((one) => one.address === address) ?? 0;
  if (key === 'ArrowUp' || key === 'ArrowDown') {
    const layer = layers[key === 'ArrowUp' ? row - 1 : row + 1];
    return layer?.[column] ?? layer?.at(-1);
  }
  const all = layers.flat();
  const index = all.findIndex((one) => one.address === address);
  return all[{ ArrowLeft: index - 1, ArrowRight: index + 1, Home: 0, End: all.length - 1 }[key] ?? -1];
}
