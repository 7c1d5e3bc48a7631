// How the command line's time and memory grow from 1,000 to 10,000 resources.
import { deepStrictEqual } from 'node:assert';
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { HEARTH, memory, repeat, timeProcess, timesAsMuch } from './measure.mjs';

const DEPTH = 5;
const MEMBER_WIDTH = 2;

const readValue = (name) => ({ get_attr: [name, 'value'] });

function hot(resources, output, parameters = {}) {
  return { heat_template_version: '2021-04-16', parameters, resources, outputs: { out: { value: output } } };
}

/** Each resource copies the one above it, and waits for that one's neighbour. */
function layers(width, first, parameters) {
  const resources = {};
  for (let level = 0; level < DEPTH; level++) {
    for (let index = 0; index < width; index++) {
      resources[`r${level}_${index}`] = {
        type: 'OS::Heat::Value',
        properties: { value: level === 0 ? first : readValue(`r${level - 1}_${index}`) },
        depends_on: level === 0 ? [] : `r${level - 1}_${(index + 1) % width}`,
      };
    }
  }
  return hot(resources, readValue(`r${DEPTH - 1}_0`), parameters);
}

const SHAPES = {
  flat: (size) => ({ files: { 'main.yaml': layers(size / DEPTH, 'x') }, expected: 'x' }),

  nested(size) {
    const count = size / (DEPTH * MEMBER_WIDTH);
    const resource_def = { type: 'member.yaml', properties: { name: 'n%index%' } };
    const members = { type: 'OS::Heat::ResourceGroup', properties: { count, resource_def } };
    const files = {
      'main.yaml': hot({ members }, { get_attr: ['members', 'out'] }),
      'member.yaml': layers(MEMBER_WIDTH, { get_param: 'name' }, { name: { type: 'string' } }),
    };
    return { files, expected: Array.from({ length: count }, (_, index) => `n${index}`) };
  },
};

/** Create, unchanged update and delete. */
function lifetime({ files, expected }, scratch) {
  for (const [name, template] of Object.entries(files))
    writeFileSync(join(scratch, name), JSON.stringify(template));
  const env = { HEARTH_HOME: join(scratch, 'state') };
  const run = (...args) =>
    timeProcess([...HEARTH, ...args, '--sandbox', '--yes', '--json'], scratch, { env });
  const phases = [run('up', 's', '-t', 'main.yaml'), run('up', 's', '-t', 'main.yaml'), run('down', 's')];

  const { outputs, changes } = JSON.parse(phases[1].text);
  deepStrictEqual({ outputs, changes }, { outputs: { out: expected }, changes: [] });
  return {
    seconds: phases.reduce((sum, { seconds }) => sum + seconds, 0),
    mebibytes: Math.max(...phases.map(({ mebibytes }) => mebibytes)),
  };
}

export async function* measure({ runs, scratch }) {
  for (const [name, shape] of Object.entries(SHAPES)) {
    const pairs = await repeat(runs, () => [
      lifetime(shape(10_000), scratch),
      lifetime(shape(1000), scratch),
    ]);
    const times = pairs.map((pair) => pair.map(({ seconds }) => seconds));
    yield timesAsMuch(`10,000 resources beside 1,000, ${name}`, times);
    const peaks = pairs.map(([large]) => large.mebibytes);
    yield memory(`10,000 resources, ${name}`, peaks);
  }
}
