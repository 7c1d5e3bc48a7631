import { readFileSync, writeFileSync } from 'node:fs';
import { parseArgs } from 'node:util';
import { differences, isEmptied, type Recorded } from './compare.ts';

const RECORDED = 'test/resources/cases/heat-schemas.json';
const LONGEST_VALUE = 200;

const { values, positionals } = parseArgs({
  options: { record: { type: 'boolean' } },
  allowPositionals: true,
});
const schemas = read(positionals[0] ?? RECORDED);

const found = differences(schemas);
for (const { where, isRefused, heat, hearth } of found) {
  console.log(
    `${isRefused ? 'REFUSED' : 'differs'} ${where}\n  Heat:   ${shown(heat)}\n  Hearth: ${shown(hearth)}`,
  );
}
const refused = found.filter(({ isRefused }) => isRefused).length;
const emptied = Object.values(schemas).filter(isEmptied).length;
console.log(
  `${Object.keys(schemas).length} types, of which Heat has emptied ${emptied}. ` +
    `${found.length} differences, of which ${refused} make Hearth refuse what this Heat accepts.`,
);
if (values.record) record();
process.exitCode = refused > 0 ? 1 : 0;

function read(path: string): Recorded {
  return JSON.parse(readFileSync(path, 'utf8'));
}

function shown(value: unknown): string {
  const text = JSON.stringify(value) ?? 'none';
  return text.length > LONGEST_VALUE ? `${text.slice(0, LONGEST_VALUE)}...` : text;
}

/** Makes these schemas the ones that the tests compare with. A type that Heat has emptied keeps its last schema. */
function record(): void {
  const earlier = read(RECORDED);
  const entries = Object.entries(schemas).map(([type, schema]) => [
    type,
    isEmptied(schema) ? (earlier[type] ?? schema) : schema,
  ]);
  writeFileSync(RECORDED, `${JSON.stringify(Object.fromEntries(entries), null, 1)}\n`);
}
