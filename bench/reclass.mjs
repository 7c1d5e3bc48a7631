// Hearth beside reclass 1.7.0, on inventories made from a real model.
import { ok } from 'node:assert';
import { execFileSync } from 'node:child_process';
import { join } from 'node:path';
import { isDeepStrictEqual } from 'node:util';
import { HEARTH, repeat, shared, timeProcess, timesBetter } from './measure.mjs';

const RECLASS = [process.env.RECLASS_PYTHON, shared('conformance/reclass/oracle'), '--run'];
const CONTROLLER = 'ctl00000.sl-os-ovs.local';

export async function* measure({ runs, scratch }) {
  if (!process.env.RECLASS_PYTHON) throw new Error('Set RECLASS_PYTHON to a Python 3.9 that has PyYAML.');
  const [small, large] = [200, 1000].map((nodes) => makeModel(nodes, scratch));

  const controller = await race(['-b', small, '--nodeinfo', CONTROLLER], runs, scratch);
  yield* speed('`reclass --nodeinfo`, a controller', controller, 3);

  const few = await race(['-b', small, '--inventory'], runs, scratch);
  yield* speed('`reclass --inventory`, 200 nodes', few, 25);

  const many = await race(['-b', large, '--inventory'], runs, scratch);
  yield* speed('`reclass --inventory`, 1,000 nodes', many, 25);
  yield timesBetter('The same, peak memory', figures(many, 'mebibytes'), 2, 'MiB');
}

function makeModel(nodes, scratch) {
  const folder = join(scratch, `model-${nodes}`);
  execFileSync(shared('conformance/reclass/make-large-inventory'), [String(nodes), folder]);
  return folder;
}

/** Pairs of runs, Hearth's first. The two must print the same data. */
function race(args, runs, scratch) {
  const run = (program) => timeProcess([...program, 'reclass', '--output', 'json', ...args], scratch);
  return repeat(runs, () => {
    const [{ text: ours, ...hearth }, { text: theirs, ...reclass }] = [run(HEARTH), run(RECLASS)];
    ok(isDeepStrictEqual(dataIn(ours), dataIn(theirs)), `The outputs of "${args.join(' ')}" differ.`);
    return [hearth, reclass];
  });
}

/** Timestamps differ, and reclass lists a group's nodes in the order of the directory. */
function dataIn(text) {
  const data = JSON.parse(text);
  const groups = data.nodes ? [data.classes, data.applications].flatMap(Object.values) : [];
  for (const names of groups) names.sort();
  for (const part of [data, ...Object.values(data.nodes ?? {})]) delete part.__reclass__.timestamp;
  return data;
}

function* speed(work, pairs, target) {
  yield timesBetter(work, figures(pairs, 'seconds'), target);
  yield timesBetter('The same, CPU time', figures(pairs, 'cpuSeconds'), target);
}

function figures(pairs, name) {
  return pairs.map((pair) => pair.map((run) => run[name]));
}
