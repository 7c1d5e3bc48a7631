// Hearth beside reclass 1.7.0, on a generated model and on one made from a real cluster.
import { ok } from 'node:assert';
import { execFileSync } from 'node:child_process';
import { join } from 'node:path';
import { isDeepStrictEqual } from 'node:util';
import { checkout, corpus, HEARTH, repeat, timeProcess, timesBetter } from './measure.mjs';
import { CONTROLLER, writeModel } from './model.mjs';

const RECLASS = [process.env.RECLASS_PYTHON, join(checkout, 'tools/oracles/reclass_oracle.py'), '--run'];

export async function* measure(options) {
  if (!process.env.RECLASS_PYTHON) throw new Error('Set RECLASS_PYTHON to a Python 3.9 that has PyYAML.');
  yield* compare({ kind: 'generated', write: writeModel, controller: CONTROLLER }, options);

  const archive = corpus('reclass/model/mcp.tar.gz');
  if (!archive) return;
  const write = (nodes, folder) =>
    execFileSync(join(checkout, 'tools/make-large-inventory'), [archive, String(nodes), folder]);
  yield* compare({ kind: 'Mirantis', write, controller: 'ctl00000.sl-os-ovs.local' }, options);
}

async function* compare({ kind, write, controller }, { runs, scratch }) {
  const [small, large] = [200, 1000].map((nodes) => {
    const folder = join(scratch, `${kind}-${nodes}`);
    write(nodes, folder);
    return folder;
  });

  const one = await race(['-b', small, '--nodeinfo', controller], runs, scratch);
  yield* speed(`\`reclass --nodeinfo\`, a ${kind} controller`, one);

  const few = await race(['-b', small, '--inventory'], runs, scratch);
  yield* speed(`\`reclass --inventory\`, 200 ${kind} nodes`, few);

  const many = await race(['-b', large, '--inventory'], runs, scratch);
  yield* speed(`\`reclass --inventory\`, 1,000 ${kind} nodes`, many);
  yield timesBetter('The same, peak memory', figures(many, 'mebibytes'), 'MiB');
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

function* speed(work, pairs) {
  yield timesBetter(work, figures(pairs, 'seconds'));
  yield timesBetter('The same, CPU time', figures(pairs, 'cpuSeconds'));
}

function figures(pairs, name) {
  return pairs.map((pair) => pair.map((run) => run[name]));
}
