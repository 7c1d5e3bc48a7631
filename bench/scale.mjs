// The command line's time and memory at the largest sizes, and with a large file that many resources share.
import { randomBytes } from 'node:crypto';
import { readdirSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { readings, repeat, timesAsMuch } from './measure.mjs';
import { hot, LAYERS, layers, lifetime } from './templates.mjs';

/** Two such groups just fit the limit of 100,000 resources. */
const GROUP_SIZE = 9999;
const FILE_BYTES = 500_000;
const FILE_READERS = 400;

function group(count, type, properties) {
  return { type: 'OS::Heat::ResourceGroup', properties: { count, resource_def: { type, properties } } };
}

/** Groups of nested stacks, each with just under 50,000 resources. The group and its stacks count too. */
function nested(groups) {
  const names = Array.from({ length: groups }, (_, index) => `group${index}`);
  const members = group(GROUP_SIZE, 'member.yaml', { name: 'n%index%' });
  const files = {
    'main.yaml': hot(
      Object.fromEntries(names.map((name) => [name, members])),
      names.map((name) => ({ get_attr: [name, 'out'] })),
    ),
    'member.yaml': layers(LAYERS, { get_param: 'name' }, { name: { type: 'string' } }),
  };
  return { files, expected: names.map(() => Array.from({ length: GROUP_SIZE }, (_, index) => `n${index}`)) };
}

function sharedFile() {
  const text = randomBytes(FILE_BYTES / 2)
    .toString('hex')
    .replace(/.{80}/g, '$&\n');
  const members = group(FILE_READERS, 'OS::Heat::Value', { value: { get_file: 'large.txt' } });
  const last = { get_attr: ['members', `resource.${FILE_READERS - 1}.value`] };
  return { files: { 'main.yaml': hot({ members }, last), 'large.txt': text }, expected: text };
}

function mebibytesIn(folder) {
  const sizes = readdirSync(folder, { recursive: true }).map((name) => statSync(join(folder, name)).size);
  return sizes.reduce((sum, size) => sum + size, 0) / 2 ** 20;
}

export async function* measure({ runs, scratch }) {
  const shared = await repeat(runs, () => lifetime(sharedFile(), scratch, mebibytesIn));
  yield readings(
    'A 500 KB `get_file` in a group of 400, peak memory',
    shared.map((run) => run.mebibytes),
    'MiB',
  );
  yield readings(
    'The same, size of the state',
    shared.map((run) => run.inspected),
    'MiB',
  );

  const pairs = await repeat(runs, () => [2, 1].map((groups) => lifetime(nested(groups), scratch)));
  const figures = (read) => pairs.map((pair) => pair.map(read));
  const [seconds, mebibytes] = [figures((run) => run.create.seconds), figures((run) => run.create.mebibytes)];
  yield readings(
    '50,000 resources, `up`',
    seconds.map(([, half]) => half),
    's',
  );
  yield readings(
    'The same, peak memory',
    mebibytes.map(([, half]) => half),
    'MiB',
  );
  yield timesAsMuch('100,000 resources beside 50,000, `up`', seconds);
  yield timesAsMuch('The same, peak memory', mebibytes, 'MiB');
  yield timesAsMuch(
    'The same, with an unchanged run and a delete',
    figures((run) => run.seconds),
  );
}
