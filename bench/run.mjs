// Runs each workload on Hearth and on its peer, checks the results, and prints the ratios.
// docs/performance.md gives the set-up.
//
//   npm run bench -- [--runs 3] [SUITE...]
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { parseArgs } from 'node:util';

/** Each is a module whose `measure({runs, scratch})` yields rows. */
const SUITES = [
  'validate',
  'opentofu',
  'scale',
  'daily',
  'engine',
  'cloud',
  'servers',
  'calls',
  'reclass',
  'stored',
  'lsp',
  'test',
];

const { values, positionals } = parseArgs({
  allowPositionals: true,
  options: { runs: { type: 'string', default: '3' } },
});
const unknown = positionals.find((name) => !SUITES.includes(name));
if (unknown) throw new Error(`There is no suite "${unknown}". There are: ${SUITES.join(', ')}.`);

console.log('| Work | Hearth | Peer | Ratio (spread) |\n|---|---|---|---|');
for (const name of positionals.length > 0 ? positionals : SUITES) {
  const { measure } = await import(`./${name}.mjs`);
  const scratch = mkdtempSync(join(tmpdir(), 'hearth-bench-'));
  try {
    for await (const cells of measure({ runs: Number(values.runs), scratch })) {
      console.log(`| ${cells.join(' | ')} |`);
    }
  } finally {
    rmSync(scratch, { recursive: true, force: true });
  }
}
