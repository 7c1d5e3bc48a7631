import { mkdtempSync, rmSync } from 'node:fs';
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
import { checkOut, mergeBase } from './checkout.ts';
import { RevisionFiles } from './revision-files.ts';

export interface SideOptions {
  readonly settings: Partial<Settings>;
  /** Take generated nodes' files as they are, rather than as their masters now declare them. */
  readonly skipsGenerating?: boolean | undefined;
  /** Call a revision's files by their paths in the working tree, without the revision. */
  readonly namesFilesAsOnDisk?: boolean | undefined;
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

/** The two sides of `BASE..HEAD` or `BASE...HEAD`, where a side that is left out is `HEAD`. */
export function splitRange(range: string): [base: string, head?: string] {
  const [, base, head] = (isFolder(range) ? null : /^(.*?)(?<![./])\.{2,3}(?![./])(.*)$/.exec(range)) ?? [];
  return base === undefined ? [range] : [base || 'HEAD', head || 'HEAD'];
}

/** The commit at which `head` left `base`, so that what `base` has gained since is not taken for a change. */
export function forkPoint(base: string, head: string | undefined, given: Partial<Settings>): string {
  if (isFolder(base) || (head !== undefined && isFolder(head))) return base;
  return mergeBase(base, head, baseOf(findSettings(given, new Diagnostics()))) ?? base;
}

/** The model as it would render on this machine if the revision were checked out. */
function openRevision(
  revision: string,
  { settings: given, skipsGenerating, namesFilesAsOnDisk }: SideOptions,
  scratch: string,
): Inventory {
  const checkout = checkOut(revision, baseOf(findSettings(given, new Diagnostics())), scratch);
  const files = new RevisionFiles(checkout);
  const warnings = new Diagnostics();
  const settings = findSettings(given, warnings, { locate: (path) => files.locate(path) });
  refuseFixedFolders(settings);

  const base = baseOf(settings);
  const storage = openStorage(settings, (folder) => files.list(folder));

  const isTracked = ({ contentPath = '' }: ModelFile): boolean => isWithin(contentPath, checkout.folder);
  if (![...storage.nodes.values(), ...storage.classes.values()].some(isTracked))
    fail('nothing-compared', `The revision "${revision}" holds no node or class of the model in ${base}.`);

  // A file that was generated from today's declarations would hide that its node is new.
  const leftovers = [...storage.nodes.values()].filter(
    (file) => !skipsGenerating && file.folders.includes(GENERATED_FOLDER) && !isTracked(file),
  );
  const declared = new Set(leftovers.length > 0 ? declaredNames(openInventory(given)) : []);
  const nodes = new Map(storage.nodes);
  for (const { name } of leftovers) if (declared.has(name)) nodes.delete(name);

  const label = (path: string): string =>
    namesFilesAsOnDisk ? path : `${revision}:${relative(checkout.repository, path)}`;
  const inventory = new Inventory(settings, { ...storage, nodes, label });
  for (const warning of warnings.all) inventory.warnings.add(warning);
  return inventory;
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
