// Short commands on the cloud that the OS_* variables name, beside an empty Node.js process.
import { match } from 'node:assert';
import { join } from 'node:path';
import { HEARTH, repeat, timeProcess, timesAsMuch } from './measure.mjs';
import { hot, writeFiles } from './templates.mjs';

const SHORT_RUNS = 5;

export async function* measure({ runs, scratch }) {
  const name = `bench-${process.pid}`;
  const env = { HEARTH_HOME: join(scratch, 'state') };
  const hearth = (...args) => timeProcess([...HEARTH, ...args], scratch, { env });
  const besideNode = (args, expected) =>
    repeat(runs * SHORT_RUNS, () => {
      const { seconds, text } = hearth(...args);
      match(text, expected);
      return [seconds, timeProcess([process.execPath, '-e', '0'], scratch).seconds];
    });

  const network = { type: 'OS::Neutron::Net' };
  writeFiles({ 'main.yaml': hot({ network }, { get_resource: 'network' }) }, scratch);
  hearth('up', name, '-t', 'main.yaml', '--yes');
  try {
    yield timesAsMuch('`list`, beside `node -e 0`', await besideNode(['list'], /CREATE_COMPLETE/));
    const plans = await besideNode(['plan', name, '-t', 'main.yaml', '--json'], /"unchanged": 1/);
    yield timesAsMuch('`plan` of one network, beside `node -e 0`', plans);
  } finally {
    hearth('down', name, '--yes');
  }
}
