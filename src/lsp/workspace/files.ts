import { type Stats, statSync } from 'node:fs';
import { dirname } from 'node:path';
import { fileURLToPath, pathToFileURL } from 'node:url';
import { LRUCache } from 'lru-cache';
import type { Location } from 'vscode-languageserver';
import {
  Diagnostics,
  displayName,
  fail,
  type ReadSource,
  readSource,
  Source,
  type Span,
} from '../../document/index.ts';
import { rangeOf } from '../text/ranges.ts';

/** Of text. What is compiled from a source is kept as long as the source is, and is some twenty times larger. */
const MAX_KEPT_CHARACTERS = 2 ** 23;

export interface OpenFile {
  /** As the editor spells it. */
  readonly uri: string;
  readonly version: number;
  readonly text: string;
}

interface Kept {
  /** The editor's text, or the time and size on disk. */
  readonly stamp: string;
  readonly source: Source;
}

/** The disk, with the editor's unsaved text laid over it. */
export class Files {
  /** By path. */
  readonly open = new Map<string, OpenFile>();
  readonly #kept = new LRUCache<string, Kept>({
    maxSize: MAX_KEPT_CHARACTERS,
    sizeCalculation: ({ source }) => source.text.length + 1,
  });

  /** Gives the same `Source` until the file changes, so that it is compiled once. */
  readonly read: ReadSource = (path, name = path, wantedAt) => {
    const text = this.open.get(path)?.text;
    const stats = text === undefined ? statsOf(path) : undefined;
    // A template could name /dev/stdin, which carries the editor's messages.
    if (stats && !stats.isFile())
      fail('unreadable-file', `Cannot read ${displayName(path)}: it is not a file.`, { span: wantedAt });
    const stamp = text === undefined ? `saved ${stats?.ctimeMs} ${stats?.size}` : `open ${text}`;
    const kept = this.#kept.get(name);
    if (kept?.stamp === stamp) return kept.source;
    const source = text === undefined ? readSource(path, name, wantedAt) : new Source(name, text);
    this.#kept.set(name, { stamp, source });
    return source;
  };

  /** A file under the name that a stack's inputs give it, or `undefined` if it cannot be read. */
  source(path: string): Source | undefined {
    return new Diagnostics().attempt(() => this.read(path, pathToFileURL(path).href));
  }

  locationOf(span: Span): Location {
    return { uri: this.uriOf(pathOf(span.source.name)), range: rangeOf(span) };
  }

  uriOf(path: string): string {
    return this.open.get(path)?.uri ?? pathToFileURL(path).href;
  }
}

/** The path that a source's name or an editor's URI stands for. Anything but a local file keeps its name. */
export function pathOf(name: string): string {
  try {
    return fileURLToPath(name);
  } catch {
    return name;
  }
}

export function statsOf(path: string): Stats | undefined {
  try {
    return statSync(path);
  } catch {
    return undefined;
  }
}

/** The folders that hold a file, the nearest first. */
export function foldersAbove(path: string): string[] {
  const folder = dirname(path);
  return folder === path ? [] : [folder, ...foldersAbove(folder)];
}
