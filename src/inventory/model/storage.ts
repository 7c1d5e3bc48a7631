import { type Dirent, readdirSync, realpathSync, statSync } from 'node:fs';
import { homedir } from 'node:os';
import { join, resolve, sep } from 'node:path';
import { compareText, displayName, fail } from '../../document/index.ts';
import type { Settings } from '../settings.ts';

export interface ModelFile {
  readonly kind: 'node' | 'class';
  readonly name: string;
  readonly path: string;
  /** The folders between the nodes or classes folder and the file. */
  readonly folders: readonly string[];
  /** The file's name without its extension. */
  readonly stem: string;
  /** Where its content is kept, if not at `path`, as for a file of a Git revision. */
  readonly contentPath?: string;
  /** What the file holds, if it is not on disk. */
  readonly text?: string;
}

export interface Storage {
  readonly nodesFolder: string;
  readonly classesFolder: string;
  /** In order of name. */
  readonly nodes: ReadonlyMap<string, ModelFile>;
  readonly classes: ReadonlyMap<string, ModelFile>;
  /** What to call a file in messages, if not by its path. */
  readonly label?: (path: string) => string;
}

/** The name of a node's or a class's file, with its stem as the group. */
export const MODEL_FILE = /^(.+)\.ya?ml$/s;

export type Unnamed = Omit<ModelFile, 'kind' | 'name'>;

/**
 * Lists the model's files, and reads none of them.
 * @param list Finds the YAML files under a folder.
 */
export function openStorage(settings: Settings, list: (folder: string) => Unnamed[] = listFiles): Storage {
  if (settings.storage_type !== 'yaml_fs') {
    fail('unsupported-storage', `The storage type "${settings.storage_type}" is not supported.`, {
      hint: 'Check the model out into a folder, and use "yaml_fs".',
    });
  }
  const locate = (uri: string): string => resolve(expandHome(settings.inventory_base_uri), expandHome(uri));
  const nodesFolder = locate(settings.nodes_uri);
  const classesFolder = locate(settings.classes_uri);
  if (isWithin(nodesFolder, classesFolder) || isWithin(classesFolder, nodesFolder)) {
    fail('bad-setting', `The folders for nodes and classes overlap: ${nodesFolder} and ${classesFolder}.`);
  }
  return {
    nodesFolder,
    classesFolder,
    nodes: byName(list(nodesFolder), 'node', (file) => nodeName(file, settings)),
    classes: byName(list(classesFolder), 'class', className),
  };
}

export function nodeName({ folders, stem }: Unnamed, settings: Settings): string {
  return settings.compose_node_name && !folders[0]?.startsWith('_') ? [...folders, stem].join('.') : stem;
}

export function withFiles(
  index: ReadonlyMap<string, ModelFile>,
  files: readonly ModelFile[],
): Map<string, ModelFile> {
  const all = new Map([...index, ...files.map((file) => [file.name, file] as const)]);
  return new Map([...all].sort(([left], [right]) => compareText(left, right)));
}

function className({ folders, stem }: Unnamed): string {
  return (stem === 'init' && folders.length > 0 ? folders : [...folders, stem]).join('.');
}

function byName(
  files: readonly Unnamed[],
  kind: ModelFile['kind'],
  nameOf: (file: Unnamed) => string,
): Map<string, ModelFile> {
  const named = files.map((file) => ({ kind, name: nameOf(file), ...file }));
  const index = new Map<string, ModelFile>();
  for (const file of named.sort((left, right) => compareText(left.name, right.name))) {
    const other = index.get(file.name);
    if (other) {
      const both = `${displayName(other.path)} and ${displayName(file.path)}`;
      fail('duplicate-name', `The ${kind} "${file.name}" is defined twice: in ${both}.`);
    }
    index.set(file.name, file);
  }
  return index;
}

/** Follows links, as models keep their formulas' classes behind them, but not a link to an outer folder. */
function listFiles(root: string): Unnamed[] {
  if (!isFolder(root))
    fail('no-such-folder', `There is no folder ${root}.`, { hint: 'Give the model with -b.' });
  const files: Unnamed[] = [];
  const visit = (folder: string, folders: readonly string[], realPaths: readonly string[]): void => {
    for (const entry of readFolder(folder)) {
      const path = folder + sep + entry.name;
      if (!(entry.isSymbolicLink() ? isFolder(path) : entry.isDirectory())) {
        const stem = MODEL_FILE.exec(entry.name)?.[1];
        if (stem !== undefined) files.push({ path, folders, stem });
      } else if (!entry.name.startsWith('.')) {
        const real = entry.isSymbolicLink() ? realpathSync(path) : realPaths.at(-1) + sep + entry.name;
        if (!realPaths.includes(real)) visit(path, [...folders, entry.name], [...realPaths, real]);
      }
    }
  };
  visit(root, [], [realpathSync(root)]);
  return files;
}

export function readFolder(folder: string): Dirent[] {
  try {
    return readdirSync(folder, { withFileTypes: true });
  } catch (error) {
    return fail('unreadable-file', `Cannot list ${displayName(folder)}: ${(error as Error).message}.`);
  }
}

export function isFolder(path: string): boolean {
  try {
    return statSync(path).isDirectory();
  } catch {
    // Missing, or a link that leads nowhere.
    return false;
  }
}

export function isWithin(path: string, folder: string): boolean {
  return join(path, sep).startsWith(join(folder, sep));
}

export function expandHome(path: string): string {
  return path.replace(/^~(?=\/|$)/, homedir);
}
