// Hearth beside reclass 1.7.0 on inventories made from a real model: CPU time and peak memory, with the
// outputs compared. docs/reclass.md gives the set-up.
//
//   node bench/reclass.mjs [--runs 3] [--output json] [NODES...]     default: 200 1000
import { deepStrictEqual } from 'node:assert';
import { execFileSync, spawnSync } from 'node:child_process';
import { closeSync, mkdtempSync, openSync, readFileSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join, resolve } from 'node:path';
import { parseArgs } from 'node:util';

const checkout = resolve(import.meta.dirname, '..');
const tools = resolve(process.env.HEARTH_SHARED ?? join(checkout, '../shared'), 'conformance/reclass');
const HEARTH = [process.execPath, resolve(checkout, process.env.HEARTH_BIN ?? 'dist/hearth.js')];
const RECLASS = [process.env.RECLASS_PYTHON, join(tools, 'oracle'), '--run'];
const CONTROLLER = 'ctl00000.sl-os-ovs.local';

const { values: flags, positionals } = parseArgs({
  allowPositionals: true,
  options: { runs: { type: 'string', default: '3' }, output: { type: 'string', default: 'json' } },
});
if (!process.env.RECLASS_PYTHON) throw new Error('Set RECLASS_PYTHON to a Python 3.9 that has PyYAML.');
const scratch = mkdtempSync(join(tmpdir(), 'hearth-bench-'));

/** One whole process, from start to exit, as GNU time sees it. */
function measure(program, args) {
  const [printed, timed] = [join(scratch, 'printed'), join(scratch, 'timed')];
  const stdout = openSync(printed, 'w');
  const command = ['-f', '%U %S %M', '-o', timed, ...program, 'reclass', '-o', flags.output, ...args];
  const { status } = spawnSync('/usr/bin/time', command, {
    cwd: scratch,
    stdio: ['ignore', stdout, 'ignore'],
  });
  closeSync(stdout);
  if (status !== 0) throw new Error(`${program.join(' ')} ended with ${status}.`);
  const [user, system, kibibytes] = readFileSync(timed, 'utf8').split(' ').map(Number);
  return { seconds: user + system, mebibytes: kibibytes / 1024, text: readFileSync(printed, 'utf8') };
}

/** reclass lists nodes in the order of the directory. */
function comparable(text) {
  const timeless = text.replace(/(timestamp"?: ).*/g, '$1""');
  if (flags.output !== 'json') return timeless.split('\n').sort();
  const data = JSON.parse(timeless);
  if (data.nodes) for (const names of [data.classes, data.applications].flatMap(Object.values)) names.sort();
  return data;
}

function compare(label, args, runs) {
  const pairs = Array.from({ length: runs }, () => {
    const [{ text: ours, ...hearth }, { text: theirs, ...reclass }] = [HEARTH, RECLASS].map((each) =>
      measure(each, args),
    );
    deepStrictEqual(comparable(ours), comparable(theirs), `${label}: the outputs differ.`);
    return { hearth, reclass, ratio: reclass.seconds / hearth.seconds };
  }).sort((left, right) => left.ratio - right.ratio);

  const { hearth, reclass, ratio } = pairs[(runs - 1) >> 1];
  const cost = ({ seconds, mebibytes }) => `${seconds.toFixed(2)} s, ${mebibytes.toFixed(0)} MiB`;
  const spread = `${pairs[0].ratio.toFixed(1)} to ${pairs.at(-1).ratio.toFixed(1)}`;
  console.log(`| ${label} | ${cost(hearth)} | ${cost(reclass)} | ${ratio.toFixed(1)} (${spread}) |`);
}

try {
  console.log('| Work | Hearth | reclass | Times faster |\n|---|---|---|---|');
  for (const [index, nodes] of (positionals.length > 0 ? positionals : ['200', '1000']).entries()) {
    const model = join(scratch, nodes);
    execFileSync(join(tools, 'make-large-inventory'), [nodes, model]);
    if (index === 0)
      compare('`--nodeinfo`, a controller', ['-b', model, '-n', CONTROLLER], 3 * Number(flags.runs));
    compare(`\`--inventory\`, ${nodes} nodes`, ['-b', model, '-i'], Number(flags.runs));
  }
} finally {
  rmSync(scratch, { recursive: true, force: true });
}
