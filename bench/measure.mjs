// What the suites share: timing a process, and turning runs into a row of the report.
import { spawnSync } from 'node:child_process';
import { closeSync, openSync, readFileSync } from 'node:fs';
import { join, resolve } from 'node:path';

export const checkout = resolve(import.meta.dirname, '..');

export const HEARTH = [process.execPath, resolve(checkout, process.env.HEARTH_BIN ?? 'dist/hearth.js')];

export function shared(path) {
  return resolve(process.env.HEARTH_SHARED ?? join(checkout, '../shared'), path);
}

/** One whole process, from start to exit. It runs in `scratch`, and must end with one of `statuses`. */
export function timeProcess(command, scratch, { env = {}, statuses = [0] } = {}) {
  const [printed, timed] = [join(scratch, 'printed'), join(scratch, 'timed')];
  const stdout = openSync(printed, 'w');
  const started = performance.now();
  const { status, stderr } = spawnSync('/usr/bin/time', ['-qf', '%U %S %M', '-o', timed, ...command], {
    cwd: scratch,
    // Reading extra certificates would pad the start of every Node.js process, and flatter the ratios.
    env: { ...process.env, NODE_EXTRA_CA_CERTS: undefined, ...env },
    stdio: ['ignore', stdout, 'pipe'],
    maxBuffer: 2 ** 28,
  });
  const seconds = (performance.now() - started) / 1000;
  closeSync(stdout);
  if (!statuses.includes(status))
    throw new Error(`${command.slice(0, 4).join(' ')} ended with ${status}:\n${stderr}`);
  const [user, system, kibibytes] = readFileSync(timed, 'utf8').split(' ').map(Number);
  return {
    seconds,
    cpuSeconds: user + system,
    mebibytes: kibibytes / 1024,
    text: readFileSync(printed, 'utf8'),
  };
}

/** The results of `runs` calls, one after the other. */
export async function repeat(runs, measure) {
  const results = [];
  for (let run = 0; run < runs; run++) results.push(await measure());
  return results;
}

/** A row for `[ours, theirs]` pairs, where Hearth should take at most a `target`th of what its peer takes. */
export function timesBetter(work, pairs, target, unit = 's') {
  const ratios = pairs.map(([ours, theirs]) => theirs / ours);
  return row(work, pairs, unit, ratios, `at least ${target}`, median(ratios) >= target);
}

/** A row for `[ours, theirs]` pairs, where Hearth should take at most `target` times what its yardstick takes. */
export function timesAsMuch(work, pairs, target, unit = 's') {
  const ratios = pairs.map(([ours, theirs]) => ours / theirs);
  return row(work, pairs, unit, ratios, `at most ${target}`, median(ratios) <= target);
}

/** A row for a figure that has no peer. */
export function reading(work, number, unit, limit) {
  const target = limit === undefined ? '' : `under ${limit} ${unit}`;
  return { cells: [work, `${figure(number)} ${unit}`, '', '', target], met: !(number >= limit) };
}

export function memory(work, samples, limit) {
  return reading(work, Math.max(...samples), 'MiB', limit);
}

export function percentile(numbers, rank) {
  return numbers.toSorted((left, right) => left - right)[Math.ceil((numbers.length * rank) / 100) - 1];
}

export function median(numbers) {
  return percentile(numbers, 50);
}

function row(work, pairs, unit, ratios, target, met) {
  const [ours, theirs] = [0, 1].map((side) => `${figure(median(pairs.map((pair) => pair[side])))} ${unit}`);
  const spread =
    ratios.length > 1 ? ` (${figure(Math.min(...ratios))} to ${figure(Math.max(...ratios))})` : '';
  return { cells: [work, ours, theirs, `${figure(median(ratios))}${spread}`, target], met };
}

function figure(number) {
  return String(Number(number.toPrecision(3)));
}
