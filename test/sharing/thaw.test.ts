import { once } from 'node:events';
import { createServer } from 'node:http';
import { expect, onTestFinished, test, vi } from 'vitest';
import { behindFence } from '../../src/engine/runtime.ts';
import { networkTransport } from '../../src/openstack/network-transport.ts';
import { runJob } from '../../src/operations/index.ts';
import { lazyStackDomain } from '../../src/server/guests/stack-domain.ts';
import { createWorld, errorCodesOf, inputsOf } from '../support/world.ts';

const NET = { resources: { net: { type: 'OS::Neutron::Net' } } };

test('a run that thaws after its stack was taken over sends the cloud nothing more', async () => {
  const world = await createWorld();
  onTestFinished(() => void vi.useRealTimers());
  const session = await world.session();
  // It freezes between committing its intent and sending the call.
  const acquire = session.store.acquire.bind(session.store);
  vi.spyOn(world, 'session').mockResolvedValue(session);
  vi.spyOn(session.store, 'acquire').mockImplementation(async (blank, holder) => {
    const lease = await acquire(blank, holder);
    const write = lease.write.bind(lease);
    lease.write = async (batch) => {
      await write(batch);
      if (![...batch.resources.values()].some((record) => record?.phase.intent)) return;
      vi.setSystemTime(Date.now() + 11_000);
      await acquire(blank, { ...holder, user: 'successor' });
    };
    return lease;
  });

  expect(await errorCodesOf(world.up('s', NET))).toEqual(['lease-lost']);
  expect(world.writes).toEqual([]);
});

test("a lost lease also stops the stack domain's login, and a GET that changes something", async () => {
  const world = await createWorld();
  const session = await world.session();
  const token = { project: { id: 'guests' }, catalog: [] };
  const connector = { authUrl: '', logIn: async () => token, cloud: () => session.cloud };
  const domain = lazyStackDomain(async () => connector, { domain: { name: 'guests' } });
  const lost = { open: () => Promise.reject(new Error('taken over')), isOpen: () => false };
  const { cloud, guests } = behindFence({ ...session, guests: { domain } }, lost);

  await expect((await guests.domain()).keystone.post(['users'], {})).rejects.toThrow('taken over');
  const association = cloud.volume.get(['qos-specs', 'id', 'associate'], { writes: true });
  await expect(association).rejects.toThrow('taken over');
  expect(world.writes).toEqual([]);
});

test('a request that waited for its connection is asked about again before it leaves', async () => {
  const heard: string[] = [];
  const server = createServer((request, response) => heard.push(request.url) && response.end());
  await once(server.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => void server.close());
  const transport = await networkTransport({ timeoutSeconds: 5 });
  let isOpen = true;
  const send = (path: string) =>
    transport({
      method: 'POST',
      url: `http://127.0.0.1:${server.address().port}${path}`,
      headers: {},
      maySend: () => isOpen,
    });

  const late = send('/late');
  isOpen = false;
  await expect(late).rejects.toThrow('held back');
  isOpen = true;
  await send('/timely');
  expect(heard).toEqual(['/timely']);
});

test('a worker that thaws with a job that another has finished does not run it again', async () => {
  const world = await createWorld();
  await world.up('s', {});
  await world.command(async (session) => {
    const [{ record }] = await session.store.stacks('s');
    const job = { id: 'finished', request: { kind: 'apply', action: 'UPDATE', tags: [] }, acceptedAt: 0 };
    await runJob(session, record, job, { inputs: inputsOf(NET) }, {});
  });
  expect(world.writes).toEqual([]);
});
