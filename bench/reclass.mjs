// Hearth beside reclass 1.7.0 on inventories made from a real model, with the outputs compared.
// docs/reclass.md gives the set-up.
//
//   node bench/reclass.mjs [--runs 5] [--peer-runs N] [--output json] [NODES...]     default: 200 1000
import { ok } from 'node:assert';
import { execFileSync, spawnSync } from 'node:child_process';
import { closeSync, mkdtempSync, openSync, readFileSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join, resolve } from 'node:path';
import { isDeepStrictEqual, parseArgs } from 'node:util';

const checkout = resolve(import.meta.dirname, '..');
const tools = resolve(process.env.HEARTH_SHARED ?? join(checkout, '../shared'), 'conformance/reclass');
const HEARTH = [process.execPath, resolve(checkout, process.env.HEARTH_BIN ?? 'dist/hearth.js')];
const RECLASS = [process.env.RECLASS_PYTHON, join(tools, 'oracle'), '--run'];
const CONTROLLER = 'ctl00000.sl-os-ovs.local';

/**
 * Yields `{work, hearth, reclass}` for each workload: the two are lists of `{seconds, cpuSeconds, mebibytes}`,
 * one for each run. It throws if the programs print different data.
 * @param peerRuns How often reclass lists a whole inventory, which takes it minutes.
 */
export function* measureReclass({ sizes = [200, 1000], runs = 5, peerRuns = runs, output = 'json' } = {}) {
  if (!process.env.RECLASS_PYTHON) throw new Error('Set RECLASS_PYTHON to a Python 3.9 that has PyYAML.');
  const scratch = mkdtempSync(join(tmpdir(), 'hearth-bench-'));
  try {
    for (const nodes of sizes) {
      const model = join(scratch, String(nodes));
      execFileSync(join(tools, 'make-large-inventory'), [String(nodes), model]);
      const setup = { scratch, model, output, runs };
      if (nodes === sizes[0]) yield compare('`--nodeinfo`, a controller', ['-n', CONTROLLER], runs, setup);
      yield compare(`\`--inventory\`, ${nodes} nodes`, ['-i'], peerRuns, setup);
    }
  } finally {
    rmSync(scratch, { recursive: true, force: true });
  }
}

/** The programs take turns, so that a busy spell slows both. */
function compare(work, mode, peerRuns, { scratch, model, output, runs }) {
  const args = ['reclass', '-o', output, '-b', model, ...mode];
  const [ours, theirs] = [join(scratch, 'hearth.out'), join(scratch, 'reclass.out')];
  const [hearth, reclass] = [[], []];
  for (let run = 0; run < Math.max(runs, peerRuns); run++) {
    if (run < runs) hearth.push(measure([...HEARTH, ...args], ours, scratch));
    if (run < peerRuns) reclass.push(measure([...RECLASS, ...args], theirs, scratch));
  }
  ok(isDeepStrictEqual(dataIn(ours, output), dataIn(theirs, output)), `${work}: the outputs differ.`);
  return { work, hearth, reclass };
}

/** One whole process, from start to exit, as GNU time sees it. */
function measure(command, outputFile, scratch) {
  const report = join(scratch, 'time.out');
  const stdout = openSync(outputFile, 'w');
  const { status } = spawnSync('/usr/bin/time', ['-f', '%e %U %S %M', '-o', report, ...command], {
    cwd: scratch,
    // Neither program finds a configuration file, nor does Node load extra certificates as it starts.
    env: { PATH: process.env.PATH, HOME: scratch, RECLASS_PYTHON: process.env.RECLASS_PYTHON },
    stdio: ['ignore', stdout, 'ignore'],
  });
  closeSync(stdout);
  ok(status === 0, `${command.join(' ')} ended with ${status}.`);
  const [seconds, user, system, kibibytes] = readFileSync(report, 'utf8').split(' ').map(Number);
  return { seconds, cpuSeconds: user + system, mebibytes: kibibytes / 1024 };
}

/** reclass lists a group's nodes in the order of the directory, so YAML is compared as a bag of lines. */
function dataIn(file, output) {
  const timeless = readFileSync(file, 'utf8').replace(/(timestamp"?: )(?:".*"|.*)/g, '$1""');
  if (output !== 'json') return timeless.split('\n').sort();
  const data = JSON.parse(timeless);
  if (data.nodes) for (const names of [data.classes, data.applications].flatMap(Object.values)) names.sort();
  return data;
}

/** The two medians, their ratio, and the least and the greatest ratio of any two runs. */
function cell({ hearth, reclass }, figure, digits) {
  const [ours, theirs] = [hearth, reclass].map((runs) =>
    runs.map((run) => run[figure]).sort((a, b) => a - b),
  );
  const median = (sorted) => sorted[sorted.length >> 1];
  const ratio = (median(theirs) / median(ours)).toFixed(1);
  const spread = `${(theirs[0] / ours.at(-1)).toFixed(1)} to ${(theirs.at(-1) / ours[0]).toFixed(1)}`;
  return `${median(theirs).toFixed(digits)} / ${median(ours).toFixed(digits)} = ${ratio} (${spread})`;
}

if (process.argv[1] === import.meta.filename) {
  const { values, positionals } = parseArgs({
    allowPositionals: true,
    options: { runs: { type: 'string' }, 'peer-runs': { type: 'string' }, output: { type: 'string' } },
  });
  const results = measureReclass({
    sizes: positionals.length > 0 ? positionals.map(Number) : undefined,
    runs: values.runs && Number(values.runs),
    peerRuns: values['peer-runs'] && Number(values['peer-runs']),
    output: values.output,
  });
  console.log('| reclass / Hearth | Seconds | CPU seconds | Peak MiB |\n|---|---|---|---|');
  for (const each of results) {
    const cells = [cell(each, 'seconds', 2), cell(each, 'cpuSeconds', 2), cell(each, 'mebibytes', 0)];
    console.log(`| ${[each.work, ...cells].join(' | ')} |`);
  }
}
