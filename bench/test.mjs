// The time that `hearth test` takes for a hundred cases of the web example.
import { equal } from 'node:assert';
import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { parse } from 'yaml';
import { checkout, HEARTH, median, reading, repeat, timeProcess } from './measure.mjs';

const CASES = 100;

export async function* measure({ runs, scratch }) {
  const example = join(checkout, 'examples/web');
  // A case that is refused builds nothing, and would flatter the figure.
  const own = Object.values(parse(readFileSync(join(example, 'web.test.yaml'), 'utf8')).cases).filter(
    ({ expect }) => !expect?.error,
  );
  const cases = Array.from({ length: CASES }, (_, index) => [`Case ${index}`, own[index % own.length]]);
  const file = { template: join(example, 'web.yaml'), cases: Object.fromEntries(cases) };
  writeFileSync(join(scratch, 'web.test.yaml'), JSON.stringify(file));

  const results = await repeat(runs, () => timeProcess([...HEARTH, 'test', '--json'], scratch));
  for (const { text } of results) equal(JSON.parse(text).passed, CASES);
  yield reading(`${CASES} cases of the web example`, median(results.map(({ seconds }) => seconds)), 's');
  yield reading('The same, CPU time', median(results.map(({ cpuSeconds }) => cpuSeconds)), 's');
}
