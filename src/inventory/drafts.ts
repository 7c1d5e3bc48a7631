// What an editor asks of a model whose files are being typed.
import { type Diagnostic, Diagnostics, toText } from '../document/index.ts';
import { hasFailed, type Inventory } from './inventory.ts';
import { faultsOf } from './lint/lint.ts';
import { byRootCause } from './model/failures.ts';
import type { ModelFile } from './model/storage.ts';
import { Missing } from './render/shape.ts';
import { Mapping } from './tree/items.ts';

/** The name of the node that `withSampleNode` adds. */
export const SAMPLE_NODE = 'sample-node';

export function modelFiles({ model: { storage } }: Inventory): ModelFile[] {
  return [...storage.classes.values(), ...storage.nodes.values()];
}

export function fileAt(inventory: Inventory, path: string): ModelFile | undefined {
  return modelFiles(inventory).find((file) => file.path === path);
}

/** The model with other texts in some of its files, by path. */
export function withTexts(inventory: Inventory, texts: ReadonlyMap<string, string>): Inventory {
  const changed = modelFiles(inventory).flatMap((file) => {
    const text = texts.get(file.path);
    return text === undefined || text === file.text ? [] : { ...file, text };
  });
  return inventory.with({
    nodes: changed.filter(({ kind }) => kind === 'node'),
    classes: changed.filter(({ kind }) => kind === 'class'),
  });
}

/** The model with a node that has only the class at `path`. */
export function withSampleNode(inventory: Inventory, path: string): Inventory {
  const text = JSON.stringify({ classes: [fileAt(inventory, path)?.name] });
  const node = {
    kind: 'node',
    name: SAMPLE_NODE,
    stem: SAMPLE_NODE,
    path: SAMPLE_NODE,
    folders: [],
    text,
  } as const;
  return inventory.with({ nodes: [node] });
}

/** The node at `path`, or the first that inherits the class there. The class need not be readable. */
export function firstHeir(inventory: Inventory, path: string): string | undefined {
  const file = fileAt(inventory, path);
  if (file?.kind !== 'class') return file?.name;
  return inventory.nodeNames.find((node) => {
    let isReached = false;
    new Diagnostics().attempt(() =>
      inventory.lineage(node, ({ name }) => {
        isReached ||= name === file.name;
      }),
    );
    return isReached;
  });
}

/** The part of `lintInventory` that needs only one file, and one node that has it. */
export function lintFile(inventory: Inventory, path: string, node: string | undefined): Diagnostic[] {
  const { model } = inventory;
  const file = fileAt(inventory, path);
  const outcome = node === undefined ? undefined : inventory.attempt(node);
  return [
    ...(outcome && hasFailed(outcome) ? byRootCause([outcome], model) : []),
    ...(file ? faultsOf(file, model) : []),
  ];
}

/** The keys of the map that a node has at a path. */
export function keysUnder(inventory: Inventory, node: string, keys: readonly string[]): string[] {
  const evaluation = inventory.evaluate(inventory.lineage(node));
  const item = evaluation.locate(keys);
  const shape = item instanceof Missing ? undefined : evaluation.shape(item);
  return shape instanceof Mapping ? [...shape.entries.keys()].map(toText) : [];
}
