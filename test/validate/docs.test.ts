import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { ROOT } from './support.ts';

const read = (...path: string[]) => readFileSync(join(ROOT, ...path), 'utf8');
const sources = readdirSync(join(ROOT, 'src'), { recursive: true, encoding: 'utf8' })
  .filter((file) => file.endsWith('.ts'))
  .map((file) => ({ file, text: read('src', file) }));

const matches = (text: string, pattern: RegExp) => [...text.matchAll(pattern)].map(([, code]) => code);
const CODES_FILE = join('document', 'codes.ts');
const declared = matches(read('src', CODES_FILE), /'([a-z0-9-]+)'/g);

test('docs/diagnostics.md lists each declared code once', () => {
  const documented = matches(read('docs/diagnostics.md'), /^\| `([a-z0-9-]+)` \|/gm);
  expect(declared.length).toBeGreaterThan(100);
  expect(documented.toSorted()).toEqual(declared.toSorted());
});

test('every declared code is used', () => {
  const users = sources.filter(({ file }) => file !== CODES_FILE);
  expect(declared.filter((code) => !users.some(({ text }) => text.includes(`'${code}'`)))).toEqual([]);
});

test('docs/limits.md gives the value of every limit', async () => {
  const page = read('docs/limits.md');
  const missing = [];
  for (const { file } of sources.filter(({ file }) => file.endsWith('limits.ts'))) {
    for (const [name, value] of Object.entries(await import(join(ROOT, 'src', file)))) {
      if (typeof value !== 'number' || !name.startsWith('MAX_')) continue;
      const shown = name.endsWith('_BYTES') ? `${value / 2 ** 20} MiB` : value.toLocaleString('en-US');
      if (!page.includes(`| ${shown} |`)) missing.push(`${file} ${name} ${shown}`);
    }
  }
  expect(missing).toEqual([]);
});
