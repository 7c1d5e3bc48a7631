import { readdirSync } from 'node:fs';
import type { Stack } from './table.ts';

const folder = new URL('rows/', import.meta.url);
const files = await Promise.all(readdirSync(folder).map((file) => import(new URL(file, folder).href)));

/** Each file of `rows/` exports `stacks`. */
export const stacks: readonly Stack[] = files.flatMap((file) => file.stacks);

/** A file may also export `untested`: why each of its service's other types has no row. */
export const untested: Readonly<Record<string, string>> = Object.assign(
  {},
  ...files.map((file) => file.untested),
);
