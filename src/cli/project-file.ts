import { existsSync } from 'node:fs';
import { dirname, join } from 'node:path';
import type { ProjectFlags } from './flags.ts';

/** The project file that the flags name, or the nearest `hearth.yaml` from the working folder up. */
export function projectFile({ project }: ProjectFlags, folder: string = process.cwd()): string | undefined {
  if (project !== undefined) return project || undefined;
  const file = join(folder, 'hearth.yaml');
  if (existsSync(file)) return file;
  return dirname(folder) === folder ? undefined : projectFile({}, dirname(folder));
}
