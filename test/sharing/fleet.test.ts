import { describe, expect, onTestFinished, test } from 'vitest';
import { passwordSettings } from '../../src/openstack/index.ts';
import { createSandbox } from '../../src/sandbox/index.ts';
import { DEFAULT_CONFIG, startServer, tryConfiguration } from '../../src/server/index.ts';
import { openStorage } from '../../src/store/index.ts';
import { FakeKeystone, TRUSTEE } from '../server/keystone.ts';
import { Client, hot } from '../server/support.ts';
import { Shell } from '../support/cli.ts';
import { usePostgres } from '../support/databases.ts';
import { hasPgBouncer, query } from '../support/postgres.ts';

const postgres = usePostgres();
const eventually = (read) => expect.poll(read, { interval: 50, timeout: 30_000 });
const tester = (properties = {}) => ({ type: 'OS::Heat::TestResource', properties });
const waiting = (create: number) => hot({ resources: { one: tester({ action_wait_secs: { create } }) } });

/** Two API processes' worth of the service on one database. Each has connections of its own, as has each worker. */
async function startFleet(worker = {}, database = undefined) {
  const url = database ?? (await postgres.newDatabase());
  const { folder } = new Shell();
  const sandbox = createSandbox({ pace: 0 });
  const keystone = new FakeKeystone(sandbox);
  const log = { info() {}, warn() {}, error: (facts) => expect.soft(facts).toBeUndefined() };
  const config = {
    ...DEFAULT_CONFIG,
    ...{ port: 0, cloud: passwordSettings(sandbox.login), trustee: TRUSTEE, settleSeconds: 0 },
    worker: { ...DEFAULT_CONFIG.worker, drainSeconds: 0, ...worker },
  };
  const start = async (role) => {
    const storage = await openStorage({ folder, url });
    const server = await startServer({ config, storage, log, role, transport: keystone.transport });
    let closing: Promise<void> | undefined;
    const close = () => {
      closing ??= server.close().then(() => storage.close());
      return closing;
    };
    onTestFinished(close);
    return { ...server, close };
  };
  const apis = await Promise.all([start('api'), start('api')]);
  const clientsOf = (project: string, roles = ['member', 'reader']) =>
    apis.map(
      (api) => new Client(() => `${api.url}/v1/${project}`, keystone.issue({ user: 'al', project, roles })),
    );
  return { url, apis, clientsOf, addWorker: () => start('worker') };
}

const statusOf = async (client: Client, path: string) => (await client.get(path)).stack.stack_status;
const resourceStatus = (client: Client, path: string) => async () =>
  (await client.get(path)).resource.resource_status;

describe.skipIf(!postgres)('several processes on one database', () => {
  test('bring hook clears, signals and cancels from any API to the worker that has the stack', async () => {
    const { clientsOf, addWorker } = await startFleet();
    const [first, second] = clientsOf('ours');
    await addWorker();
    const wait = {
      type: 'OS::Heat::WaitCondition',
      properties: { handle: { get_resource: 'handle' }, timeout: 600 },
    };
    const resources = { handle: { type: 'OS::Heat::WaitConditionHandle' }, wait };
    const environment = { resource_registry: { resources: { wait: { hooks: 'pre-create' } } } };
    const path = await first.begin('web', hot({ resources }), { environment });

    const signal = async (name, body) =>
      (await second.send('POST', `${path}/resources/${name}/signal`, body)).status;
    await eventually(() => signal('wait', { unset_hook: 'pre-create' })).toBe(200);
    const { endpoint, token } = (await second.get(`${path}/resources/handle`)).resource.attributes;
    expect((await new Client(() => '', token).send('POST', endpoint, {})).status).toBe(200);
    expect((await second.settled(path)).stack_status).toBe('CREATE_COMPLETE');

    const endless = tester({ action_wait_secs: { create: -1 } });
    await first.send('PUT', path, { template: hot({ resources: { ...resources, endless } }) });
    await eventually(async () => (await second.send('GET', `${path}/resources/endless`)).text).toContain(
      'CREATE_IN_PROGRESS',
    );
    await second.send('POST', `${path}/actions`, { cancel_update: null });
    expect((await first.settled(path)).stack_status).toBe('ROLLBACK_COMPLETE');
  });

  test.skipIf(!hasPgBouncer)('work through PgBouncer with its default settings', async () => {
    const { url, stop } = await postgres.behindPgBouncer(await postgres.newDatabase());
    onTestFinished(stop);
    await eventually(() => query(url, 'select 1')).toHaveLength(1);
    const { clientsOf, addWorker } = await startFleet({}, url);
    const [client] = clientsOf('ours');
    await addWorker();
    expect((await client.settled(await client.begin('web', waiting(0)))).stack_status).toBe(
      'CREATE_COMPLETE',
    );
  });

  test('lose no accepted request whose ticket never reached the queue', async () => {
    const { url, clientsOf, addWorker } = await startFleet();
    const [client] = clientsOf('ours');
    const path = await client.begin('web', waiting(0));
    await eventually(() => query(url, 'select id from bullmq.job')).toHaveLength(1);
    await query(url, 'truncate bullmq.job, bullmq.dedup cascade');
    await addWorker();
    await eventually(() => statusOf(client, path)).toBe('CREATE_COMPLETE');
  });

  test('keep room for a project while another asks for more than there is', async () => {
    const { clientsOf, addWorker } = await startFleet({ stacksAtOnce: 4 });
    const [[greedy], [modest]] = [clientsOf('greedy'), clientsOf('modest')];
    const { service } = await addWorker();
    for (const name of 'abcdefgh') await greedy.begin(name, waiting(-1));
    await eventually(() => service.worker.load).toBe(2);
    const path = await modest.begin('web', waiting(0));
    await eventually(() => statusOf(modest, path)).toBe('CREATE_COMPLETE');
  });

  test('have a worker that is told to stop finish what is short, and hand over what is long', async () => {
    const { clientsOf, addWorker } = await startFleet({ drainSeconds: 4 });
    const [client] = clientsOf('ours');
    const old = await addWorker();
    const [short, long] = [await client.begin('short', waiting(2)), await client.begin('long', waiting(-1))];
    await eventually(() => old.service.worker.load).toBe(2);
    await old.close();
    expect([await statusOf(client, short), await statusOf(client, long)]).toEqual([
      'CREATE_COMPLETE',
      'CREATE_IN_PROGRESS',
    ]);

    const { service } = await addWorker();
    await eventually(() => service.worker.load).toBe(1);
    await eventually(resourceStatus(client, `${long}/resources/one`)).toBe('CREATE_IN_PROGRESS');
    const [admin] = clientsOf('ours', ['admin']);
    expect((await admin.get('/services')).services).toMatchObject([{ id: service.engine.id.slice(0, 8) }]);
  });
});

test('a worker is refused without a database to share', async () => {
  for (const command of [['worker'], ['serve', '--no-worker']]) {
    const { status, stderr } = await new Shell().run(...command, '--sandbox');
    expect([status, stderr]).toEqual([1, expect.stringContaining('need a PostgreSQL database')]);
  }
});

test('readiness and the check of a configuration notice that no worker is running', async () => {
  const { url, apis, addWorker } = await startFleet();
  const workerCheck = async (api) => (await (await fetch(`${api.url}/readiness`)).json()).checks.worker;
  const check = () => tryConfiguration({ ...DEFAULT_CONFIG, state: { url }, role: 'api' });
  expect(await workerCheck(apis[0])).toBe('failed');
  await expect(check()).rejects.toThrow('No worker is running');

  await addWorker();
  await eventually(async () => (await apis[1].service.worker.engines()).length).toBe(1);
  expect(await workerCheck(apis[1])).toBe('ok');
  await check();
});
