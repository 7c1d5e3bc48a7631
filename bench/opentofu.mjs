// The command line beside OpenTofu's, with `OS::Heat::Value` against its built-in `terraform_data`.
import { match } from 'node:assert';
import { mkdtempSync } from 'node:fs';
import { join } from 'node:path';
import { repeat, timeProcess, timesBetter } from './measure.mjs';
import { layeredNames, layers, lifetime, total, writeFiles } from './templates.mjs';

const SIZES = [12, 200, 1000];

/** The only source of providers is a folder, so that OpenTofu asks no registry. */
const offlineSettings = (folder) => `
disable_checkpoint = true
provider_installation {
  filesystem_mirror { path = ${JSON.stringify(folder)} }
}`;

/** Gives a function that times an OpenTofu command in `folder`, with the providers in `mirror`. */
export function offlineOpenTofu(folder, mirror) {
  writeFiles({ 'offline.rc': offlineSettings(mirror) }, folder);
  const env = { TF_CLI_CONFIG_FILE: join(folder, 'offline.rc'), CHECKPOINT_DISABLE: '1' };
  return (...args) => timeProcess([process.env.TOFU ?? 'tofu', ...args, '-no-color'], folder, { env });
}

function configuration(size) {
  const read = (name) => `\${terraform_data.${name}.output}`;
  const resources = layeredNames(size).map(([name, source]) => [
    name,
    { input: source ? read(source) : 'x' },
  ]);
  return {
    resource: { terraform_data: Object.fromEntries(resources) },
    output: { out: { value: read(`r${size - 1}`) } },
  };
}

/** As `lifetime`. The `init` before it is not counted. */
function lifetimeInOpenTofu(size, scratch) {
  const folder = mkdtempSync(join(scratch, 'opentofu-'));
  writeFiles({ 'main.tf.json': configuration(size) }, folder);
  const run = offlineOpenTofu(folder, mkdtempSync(join(scratch, 'providers-')));

  run('init');
  const phases = ['apply', 'apply', 'destroy'].map((command) => run(command, '-auto-approve'));
  match(phases[1].text, /0 added, 0 changed, 0 destroyed.*out = "x"/s);
  return total(phases);
}

export async function* measure({ runs, scratch }) {
  for (const size of SIZES) {
    const stack = { files: { 'main.yaml': layers(size, 'x') }, expected: 'x' };
    const pairs = await repeat(runs, () => [lifetime(stack, scratch), lifetimeInOpenTofu(size, scratch)]);
    const figures = (name) => pairs.map((pair) => pair.map((run) => run[name]));
    yield timesBetter(`${size.toLocaleString('en')} resources, beside OpenTofu`, figures('seconds'));
    yield timesBetter('The same, CPU time', figures('cpuSeconds'));
    yield timesBetter('The same, peak memory', figures('mebibytes'), 'MiB');
  }
}
