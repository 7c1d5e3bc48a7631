import { join } from 'node:path';
import {
  type Diagnostic,
  Diagnostics,
  fail,
  identical,
  listed,
  parseYaml,
  readSource,
  toText,
  toValue,
} from '../../document/index.ts';
import { rewrite } from '../edit/rewrite.ts';
import { OVERRIDES_CLASS, setValues } from '../edit/set.ts';
import type { Inventory } from '../inventory.ts';
import { type ModelFile, nodeName } from '../model/storage.ts';
import { modelYaml } from '../syntax/scalars.ts';
import { declaredNodes } from './declared.ts';
import { findMasters, GENERATED_FOLDER } from './master.ts';
import { type NodeFile, nodeFileData, nodeFileText } from './node-file.ts';
import { type Facts, register } from './registered.ts';

export interface GenerateRequest {
  /** By default, every node that declares or registers others. */
  readonly master?: string | undefined;
  /** Of a machine to register first. */
  readonly facts?: Facts | undefined;
  /** Say what would be written, and write nothing. */
  readonly isDryRun?: boolean | undefined;
}

export interface GeneratedFile {
  readonly path: string;
  readonly status: 'created' | 'updated' | 'unchanged';
}

export interface Generated {
  readonly files: readonly GeneratedFile[];
  readonly warnings: readonly Diagnostic[];
}

type Planned = ModelFile & GeneratedFile & { readonly text: string };

/** Writes the node files that Salt's reclass formula would. */
export async function generateNodes(
  given: Inventory,
  { master, facts, isDryRun }: GenerateRequest,
): Promise<Generated> {
  const found = new Diagnostics();
  const masters = master === undefined ? findMasters(given) : [master];
  refuseUnclear(given, masters, facts !== undefined);
  const planDeclared = (inventory: Inventory): Planned[] => {
    const planned = masters.flatMap((name) => found.attempt(() => declaredBy(inventory, name, found)) ?? []);
    found.throwIfErrors();
    return planned;
  };

  // Planned once before anything is written, so that a fault stops the run with nothing changed.
  let planned = planDeclared(given);
  const outcomes: GeneratedFile[] = [];
  if (facts) {
    const [registrar = ''] = masters;
    const { file, clusterParams } = register(given, registrar, facts, found);
    if (clusterParams.size > 0) {
      const assignments = [...clusterParams].map(([name, value]) => ({
        keys: ['_param', toText(name)],
        value,
      }));
      const edit = await setValues(given, OVERRIDES_CLASS, assignments);
      for (const warning of edit.warnings) found.add(warning);
      outcomes.push({ path: edit.path, status: edit.isChanged ? 'updated' : 'unchanged' });
      planned = planDeclared(edit.inventory);
    }
    const own = file && plan(given, registrar, file);
    if (own && !planned.some(({ name }) => name === own.name)) {
      planned.unshift(own.status === 'created' ? own : { ...own, status: 'unchanged' });
    }
  }
  for (const { path, status, text } of planned) {
    if (status !== 'unchanged' && !isDryRun) await rewrite(path, () => text);
    outcomes.push({ path, status });
  }
  return { files: outcomes, warnings: found.all };
}

/** The model as it would be after `generateNodes`. Where a master fails, its nodes stay as they are on disk. */
export function withDeclaredNodes(inventory: Inventory, found: Diagnostics): Inventory {
  const nodes = declaredByAll(inventory, found).filter(({ status }) => status !== 'unchanged');
  return nodes.length > 0 ? inventory.with({ nodes }) : inventory;
}

export function declaredNames(inventory: Inventory): string[] {
  return declaredByAll(inventory, new Diagnostics()).map(({ name }) => name);
}

function declaredByAll(inventory: Inventory, found: Diagnostics): Planned[] {
  return findMasters(inventory).flatMap(
    (name) => found.attempt(() => declaredBy(inventory, name, found)) ?? [],
  );
}

function declaredBy(inventory: Inventory, master: string, found: Diagnostics): Planned[] {
  return declaredNodes(inventory, master, found).map((file) => plan(inventory, master, file));
}

/** A file goes in the `_generated` folder beside its master's. A node that has a file elsewhere keeps it. */
function plan({ model, settings }: Inventory, master: string, file: NodeFile): Planned {
  const { nodes, nodesFolder } = model.storage;
  const above = nodes.get(master)?.folders ?? [];
  const folders = above.includes(GENERATED_FOLDER) ? above : [...above, GENERATED_FOLDER];
  const place = { folders, stem: file.name, path: join(nodesFolder, ...folders, `${file.name}.yml`) };
  const name = nodeName(place, settings);
  const text = nodeFileText(file);

  const existing = nodes.get(name);
  if (!existing) return { ...place, kind: 'node', name, text, status: 'created' };
  const held = new Diagnostics().attempt(() =>
    toValue(parseYaml(readSource(existing.contentPath ?? existing.path), modelYaml(settings))),
  );
  const isStale = existing.folders.includes(GENERATED_FOLDER) && !identical(held ?? null, nodeFileData(file));
  return { ...existing, text, status: isStale ? 'updated' : 'unchanged' };
}

function refuseUnclear(inventory: Inventory, masters: readonly string[], isRegistering: boolean): void {
  if (masters.length === 0) {
    // A node that cannot be read may be the master.
    for (const name of inventory.nodeNames) inventory.lineage(name);
    fail('no-master', 'No node has "reclass:storage:node" or "reclass:storage:class_mapping".');
  }
  if (masters.length > 1 && isRegistering) {
    fail('no-master', `Name the node to register with: one of ${listed(masters)}.`);
  }
}
