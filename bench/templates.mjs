// Stacks that need no cloud, and their whole life on the command line.
import { deepStrictEqual } from 'node:assert';
import { rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { HEARTH, timeProcess } from './measure.mjs';

export const LAYERS = 4;

const readValue = (name) => ({ get_attr: [name, 'value'] });

export function hot(resources, output, parameters = {}) {
  return { heat_template_version: '2021-04-16', parameters, resources, outputs: { out: { value: output } } };
}

/** Each resource's name, with that of the resource in the layer before whose value it copies. */
export function layeredNames(size) {
  const width = size / LAYERS;
  return Array.from({ length: size }, (_, index) => [
    `r${index}`,
    index < width ? undefined : `r${index - width}`,
  ]);
}

export function layers(size, first, parameters) {
  const resources = layeredNames(size).map(([name, source]) => [
    name,
    { type: 'OS::Heat::Value', properties: { value: source ? readValue(source) : first } },
  ]);
  return hot(Object.fromEntries(resources), readValue(`r${size - 1}`), parameters);
}

export function writeFiles(files, folder) {
  for (const [name, content] of Object.entries(files))
    writeFileSync(join(folder, name), typeof content === 'string' ? content : JSON.stringify(content));
}

/**
 * Times a create, an unchanged run and a delete of `main.yaml`, on a new state.
 * @param inspect Is given the state's folder while the stack stands.
 */
export function lifetime({ files, expected }, scratch, inspect = () => {}) {
  writeFiles(files, scratch);
  const home = join(scratch, 'state');
  rmSync(home, { recursive: true, force: true });
  const run = (...args) =>
    timeProcess([...HEARTH, ...args, '--sandbox', '--yes'], scratch, { env: { HEARTH_HOME: home } });

  const create = run('up', 's', '-t', 'main.yaml');
  const inspected = inspect(home);
  const unchanged = run('up', 's', '-t', 'main.yaml', '--json');
  const { outputs, changes } = JSON.parse(unchanged.text);
  deepStrictEqual({ outputs, changes }, { outputs: { out: expected }, changes: [] });
  return { ...total([create, unchanged, run('down', 's')]), create, inspected };
}

export function total(phases) {
  return {
    seconds: phases.reduce((sum, { seconds }) => sum + seconds, 0),
    cpuSeconds: phases.reduce((sum, { cpuSeconds }) => sum + cpuSeconds, 0),
    mebibytes: Math.max(...phases.map(({ mebibytes }) => mebibytes)),
  };
}
