// What the suites share: timing a process, and turning runs into a row of the report.
import { spawnSync } from 'node:child_process';
import { closeSync, existsSync, openSync, readFileSync } from 'node:fs';
import { basename, join, resolve } from 'node:path';
import { build } from 'esbuild';

export const checkout = resolve(import.meta.dirname, '..');

export const HEARTH = [process.execPath, resolve(checkout, process.env.HEARTH_BIN ?? 'dist/hearth.js')];

/** A path in the corpus of other people's templates and models. If it is absent, says so and gives nothing. */
export function corpus(path) {
  const found = resolve(process.env.HEARTH_CORPUS || join(checkout, '../hearth-corpus'), path);
  if (existsSync(found)) return found;
  console.error(`Skipped the workloads that need ${found}: see "The corpus" in CONTRIBUTING.md.`);
}

/** The exports of some of the checkout's TypeScript files, such as the tests' helpers. */
export async function importTypeScript(...paths) {
  const outfile = join(checkout, 'node_modules/.cache', `bench-${basename(paths[0], '.ts')}.mjs`);
  const contents = paths.map((path) => `export * from './${path}';`).join('\n');
  const stdin = { contents, resolveDir: checkout };
  await build({ stdin, outfile, bundle: true, platform: 'node', format: 'esm', packages: 'external' });
  return import(outfile);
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

/** A row for `[ours, theirs]` pairs, with how many times less Hearth takes than its peer. */
export function timesBetter(work, pairs, unit = 's') {
  return row(
    work,
    pairs,
    unit,
    pairs.map(([ours, theirs]) => theirs / ours),
    'better',
  );
}

/** A row for `[ours, theirs]` pairs, with how many times as much Hearth takes as its baseline. */
export function timesAsMuch(work, pairs, unit = 's') {
  return row(
    work,
    pairs,
    unit,
    pairs.map(([ours, theirs]) => ours / theirs),
    'as much',
  );
}

/** A row for a figure that has no peer. */
export function reading(work, number, unit) {
  return [work, `${figure(number)} ${unit}`, '', ''];
}

/** A row for a figure that has no peer, with the spread of its runs. */
export function readings(work, numbers, unit) {
  return [work, `${figure(median(numbers))} ${unit}${spreadOf(numbers)}`, '', ''];
}

export function percentile(numbers, rank) {
  return numbers.toSorted((left, right) => left - right)[Math.ceil((numbers.length * rank) / 100) - 1];
}

export function median(numbers) {
  return percentile(numbers, 50);
}

function row(work, pairs, unit, ratios, comparison) {
  const [ours, theirs] = [0, 1].map((side) => `${figure(median(pairs.map((pair) => pair[side])))} ${unit}`);
  return [work, ours, theirs, `${figure(median(ratios))} times ${comparison}${spreadOf(ratios)}`];
}

function spreadOf(numbers) {
  return numbers.length > 1 ? ` (${figure(Math.min(...numbers))} to ${figure(Math.max(...numbers))})` : '';
}

function figure(number) {
  return String(Number(number.toPrecision(3)));
}
