import { mkdtempSync, readlinkSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { isAbsolute, join, relative, resolve } from 'node:path';
import { Diagnostics, fail } from '../../document/index.ts';
import { findSettings } from '../configuration/find.ts';
import { declaredNames } from '../generate/generate.ts';
import { GENERATED_FOLDER } from '../generate/master.ts';
import { Inventory } from '../inventory.ts';
import { expandHome, isFolder, isWithin, type ModelFile, openStorage } from '../model/storage.ts';
import { openInventory } from '../open.ts';
import type { Settings } from '../settings.ts';
import { checkOut } from './checkout.ts';
import { RevisionFiles } from './revision-files.ts';

export interface SideOptions {
  readonly settings: Partial<Settings>;
  /** Take generated nodes' files as they are, rather than as their masters now declare them. */
  readonly skipsGenerating?: boolean | undefined;
}

/** Opens a folder, a Git revision or, given neither, the model on disk, for the length of `work`. */
export function withSide<T>(
  side: string | undefined,
  options: SideOptions,
  work: (model: Inventory) => T,
): T {
  if (side === undefined) return work(openInventory(options.settings));
  if (isFolder(side)) {
    const inventory = openInventory({ ...options.settings, inventory_base_uri: side });
    refuseFixedFolders(inventory.settings);
    return work(inventory);
  }
  const scratch = mkdtempSync(join(tmpdir(), 'hearth-revision-'));
  try {
    return work(openRevision(side, options, scratch));
  } finally {
    rmSync(scratch, { recursive: true, force: true });
  }
}

/** The model as it would render on this machine if the revision were checked out. */
function openRevision(
  revision: string,
  { settings: given, skipsGenerating }: SideOptions,
  scratch: string,
): Inventory {
  const checkout = checkOut(revision, baseOf(findSettings(given, new Diagnostics())), scratch);
  const files = new RevisionFiles(checkout);
  const written = findSettings(given, new Diagnostics(), { locate: (path) => files.locate(path) });
  refuseFixedFolders(written);

  const base = baseOf(written);
  const mirror = join(scratch, 'mirror');
  for (const uri of [written.nodes_uri, written.classes_uri])
    files.mirror(join(base, uri), join(mirror, base, uri));
  const settings = { ...written, inventory_base_uri: join(mirror, base) };
  const storage = openStorage(settings);

  const isTracked = ({ path }: ModelFile): boolean => isWithin(readlinkSync(path), checkout.folder);
  if (![...storage.nodes.values(), ...storage.classes.values()].some(isTracked))
    fail('nothing-compared', `The revision "${revision}" holds no node or class of the model in ${base}.`);

  // A file that was generated from today's declarations would hide that its node is new.
  const leftovers = [...storage.nodes.values()].filter(
    (file) => !skipsGenerating && file.folders.includes(GENERATED_FOLDER) && !isTracked(file),
  );
  const declared = new Set(leftovers.length > 0 ? declaredNames(openInventory(given)) : []);
  const nodes = new Map(storage.nodes);
  for (const { name } of leftovers) if (declared.has(name)) nodes.delete(name);

  const label = (path: string): string => `${revision}:${relative(join(mirror, checkout.repository), path)}`;
  return new Inventory(settings, { ...storage, nodes, label });
}

function baseOf({ inventory_base_uri: base }: Settings): string {
  return resolve(expandHome(base));
}

/** Both sides would read the same files, and so never differ. */
function refuseFixedFolders({ nodes_uri: nodes, classes_uri: classes }: Settings): void {
  const fixed = [nodes, classes].find((folder) => isAbsolute(expandHome(folder)));
  if (fixed === undefined) return;
  fail('bad-setting', `The folder ${fixed} is the same on both sides.`, {
    hint: "Give it from the model's folder, with -u or -c.",
  });
}
