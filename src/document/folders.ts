import { type Dirent, readdirSync } from 'node:fs';
import { join } from 'node:path';
import { fail } from './diagnostic.ts';
import { displayName } from './render.ts';

/** The sorted paths of the files in and below a folder whose names match. Hidden ones and `node_modules` are left out. */
export function filesBelow(folder: string, pattern: RegExp): string[] {
  return entriesIn(folder)
    .filter(({ name }) => !name.startsWith('.') && name !== 'node_modules')
    .flatMap((entry) => {
      const path = join(folder, entry.name);
      if (entry.isDirectory()) return filesBelow(path, pattern);
      return pattern.test(entry.name) ? [path] : [];
    })
    .sort();
}

function entriesIn(folder: string): Dirent[] {
  try {
    return readdirSync(folder, { withFileTypes: true });
  } catch (error) {
    return fail('unreadable-file', `Cannot search ${displayName(folder)}: ${(error as Error).message}.`, {
      hint: 'Name a folder that has only your own files.',
    });
  }
}
