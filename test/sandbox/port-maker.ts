import { connect, passwordSettings } from '../../src/openstack/index.ts';
import { openSandbox } from '../../src/sandbox/index.ts';

// A process of its own: makes ports in the sandbox at FOLDER, and prints each id that it is given.
const [folder, count] = process.argv.slice(2);
const sandbox = openSandbox(folder, { networks: [{ name: 'wide' }] });
const { network } = await connect(passwordSettings(sandbox.login), { transport: sandbox.transport });
const [{ id: network_id }] = await network.list(['networks'], 'networks', { query: { name: 'wide' } });
for (let made = 0; made < Number(count); made++) {
  const { ports } = await network.post(['ports'], { ports: [{ network_id }, { network_id }] });
  await new Promise((resolve) => process.stdout.write(`${ports[0].id}\n`, resolve));
}
