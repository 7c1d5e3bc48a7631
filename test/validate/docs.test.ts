import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { ROOT } from './support.ts';

const read = (...path: string[]) => readFileSync(join(ROOT, ...path), 'utf8');
const sources = readdirSync(join(ROOT, 'src'), { recursive: true, encoding: 'utf8' })
  .filter((file) => file.endsWith('.ts'))
  .map((file) => ({ file, text: read('src', file) }));

const RAISERS = ['fail', 'error', 'warn', 'report', 'unknownName', 'CloudError', 'Interruption'];
const CODE = "'([a-z][a-z0-9-]*)'";
/** A code as the first or second argument of a call that raises one, or as a `code` field. */
const RAISED = new RegExp(
  `(?:\\b(?:${RAISERS.join('|')})\\(\\s*(?:\\w+,\\s*)?|\\bcode: )(?:[^'(),\\n]+\\? )?${CODE}(?: : ${CODE})?`,
  'g',
);

const documented = [...read('docs/diagnostics.md').matchAll(/^\| `([a-z0-9-]+)` \|/gm)].map(
  ([, code]) => code,
);

test('docs/diagnostics.md lists every code that the source raises', () => {
  const raised = sources.flatMap(({ text }) => [...text.matchAll(RAISED)].flatMap(([, ...codes]) => codes));
  expect(new Set(raised).size).toBeGreaterThan(100);
  expect([...new Set(raised)].filter((code) => code && !documented.includes(code))).toEqual([]);
});

test('docs/diagnostics.md lists no other code, and none twice', () => {
  expect(documented.filter((code) => !sources.some(({ text }) => text.includes(`'${code}'`)))).toEqual([]);
  expect(documented.filter((code, index) => documented.indexOf(code) !== index)).toEqual([]);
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
