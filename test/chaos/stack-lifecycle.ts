import { deepStrictEqual, ok, strictEqual } from 'node:assert';
import { setTimeout as sleep } from 'node:timers/promises';
import type { Cluster } from './cluster.ts';

const TIMEOUT_MILLISECONDS = 240_000;
const POLL_MILLISECONDS = 500;

/** Every object has the stack's name in its own. The second version replaces some, and adds one. */
function template(version: number) {
  const network = { get_resource: 'network' };
  const server = {
    image: 'cirros',
    flavor: 'm1.tiny',
    networks: [{ port: { get_resource: 'port' } }],
    user_data: `version ${version}`,
  };
  const volume = { type: 'OS::Cinder::Volume', properties: { size: 1 } };
  return {
    heat_template_version: '2021-04-16',
    resources: {
      network: { type: 'OS::Neutron::Net' },
      subnet: { type: 'OS::Neutron::Subnet', properties: { network, cidr: '10.1.0.0/24' } },
      port: { type: 'OS::Neutron::Port', properties: { network } },
      server: { type: 'OS::Nova::Server', properties: server },
      disks: { type: 'OS::Heat::ResourceGroup', properties: { count: version, resource_def: volume } },
    },
  };
}

/** Creates, updates and deletes one stack, through either API, and checks the cloud after each. */
export async function runLifecycle(cluster: Cluster, name: string) {
  const send = async (method: string, path: string, body?: object) => {
    const deadline = Date.now() + TIMEOUT_MILLISECONDS;
    for (;;) {
      const answer = await cluster.send(Math.floor(Math.random() * cluster.apis.length), method, path, body);
      if (answer.status !== 503 || Date.now() > deadline) return answer;
      await sleep(POLL_MILLISECONDS);
    }
  };
  const expectEnd = async (path: string, status: string, objects: string[]) => {
    const deadline = Date.now() + TIMEOUT_MILLISECONDS;
    let stack: Record<string, string>;
    do {
      await sleep(POLL_MILLISECONDS);
      ({ stack } = (await send('GET', path)).body);
    } while (stack.stack_status.endsWith('IN_PROGRESS') && Date.now() < deadline);
    strictEqual(stack.stack_status, status, `${name}: ${stack.stack_status} ${stack.stack_status_reason}`);
    const own = cluster.sandbox.objects().filter(({ body }) => body.name?.startsWith(`${name}-`));
    deepStrictEqual({ [name]: own.map(({ kind }) => kind).sort() }, { [name]: objects });
  };
  // A request that was answered with 503 may have been accepted, and its repeat is then turned down.
  const ask = async (statuses: number[], ...request: Parameters<typeof send>) => {
    const { status, body } = await send(...request);
    ok(statuses.includes(status), `${name}: ${request[0]} gave ${status} ${JSON.stringify(body)}`);
  };

  const first = ['network', 'port', 'server', 'subnet', 'volume'];
  await ask([201, 409], 'POST', '/stacks', { stack_name: name, template: template(1) });
  const path = `/stacks/${name}/${(await send('GET', `/stacks?name=${name}`)).body.stacks[0].id}`;
  await expectEnd(path, 'CREATE_COMPLETE', first);
  await ask([202], 'PUT', path, { template: template(2) });
  await expectEnd(path, 'UPDATE_COMPLETE', [...first, 'volume']);
  await ask([204, 404], 'DELETE', path);
  await expectEnd(path, 'DELETE_COMPLETE', []);
}
