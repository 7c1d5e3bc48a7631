import { expect, test } from 'vitest';
import { cancelRun } from '../../src/operations/index.ts';
import { deployStack, destroyStack } from '../support/requests.ts';
import { deployRequest, errorCodesOf } from '../support/world.ts';
import { crash } from './crash.ts';
import { net, registry, startStack, subnet } from './stack.ts';

test('a cancel just before a replacement rolls back, and poisons no later update (scenario 12)', async () => {
  const stack = await startStack();
  await stack.up({ net: net(), subnet: subnet('10.84.2.0/24') });
  const original = await stack.idOf('subnet');

  const changed = { net: net(), subnet: subnet('10.84.3.0/24') };
  const update = errorCodesOf(stack.up(changed, registry({ subnet: { hooks: 'pre-create' } })));
  await stack.reported('subnet', 'pre-create');
  await stack.run(cancelRun, true);
  expect(await update).toEqual(['cancelled']);
  expect(await stack.status()).toBe('ROLLBACK_COMPLETE');
  expect((await stack.live('net')).subnets).toEqual([original]);
  await stack.expectSettled();

  await stack.up(changed);
  expect((await stack.live('net')).subnets).toEqual([await stack.idOf('subnet')]);
  expect(await stack.live('subnet')).toMatchObject({ cidr: '10.84.3.0/24' });
  await stack.finish();
});

test('a nested stack carries on after a crash in create, update and delete (scenario 13)', async () => {
  const stack = await startStack();
  const { world, name, cloud } = stack;
  const resources = { tier: { type: 'tier.yaml' } };
  const options = (cidr) => ({ files: { 'tier.yaml': { resources: { net: net(), subnet: subnet(cidr) } } } });
  const sent =
    (verb, path) =>
    ({ method, url }) =>
      method === verb && url.includes(path);
  const deploy = (cidr) => (session) =>
    deployStack(session, deployRequest(name, { resources }, options(cidr)));
  const networks = async () =>
    (await cloud.network.list(['networks'], 'networks')).filter((network) => network.name.startsWith(name));

  await crash(world, sent('POST', '/networks'), deploy('10.84.4.0/24'));
  expect(await stack.status()).toBe('CREATE_FAILED');
  const [orphan] = await networks();
  await stack.up(resources, options('10.84.4.0/24'));
  expect(await networks()).toMatchObject([{ id: orphan.id }]);
  expect(await stack.idOf('tier/net')).toBe(orphan.id);

  await crash(world, sent('POST', '/subnets'), deploy('10.84.5.0/24'));
  expect(await stack.status()).toBe('UPDATE_FAILED');
  const { subnets } = await stack.live('tier/net');
  await stack.up(resources, options('10.84.5.0/24'));
  expect((await stack.live('tier/net')).subnets).toEqual([await stack.idOf('tier/subnet')]);
  expect(subnets).toContain(await stack.idOf('tier/subnet'));
  expect(await stack.live('tier/subnet')).toMatchObject({ cidr: '10.84.5.0/24' });
  await stack.expectSettled();

  await crash(world, sent('DELETE', '/subnets'), (session) => destroyStack(session, { name, approve() {} }));
  expect(await stack.status()).toBe('DELETE_FAILED');
  await stack.down();
});
