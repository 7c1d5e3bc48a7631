import { expect, test } from 'vitest';
import { param, ref, resource, startStack } from './stack.ts';

const keyPair = (name) => resource('Nova::KeyPair', { name });

async function keyNames({ cloud }) {
  const { keypairs } = await cloud.compute.get(['os-keypairs']);
  return keypairs.map(({ keypair }) => keypair.name);
}

test("a key pair that is named after a stack's id is not taken for that stack", async () => {
  const stack = await startStack();
  const files = { 'inner.yaml': { resources: { key: keyPair(param('OS::stack_id')) } } };
  await stack.up({ key: keyPair(param('OS::stack_id')), inner: { type: 'inner.yaml' } }, { files });
  const names = [await stack.idOf('key'), await stack.idOf('inner/key')];
  expect(await keyNames(stack)).toEqual(expect.arrayContaining(names));

  await stack.finish();
  expect((await keyNames(stack)).filter((name) => names.includes(name))).toEqual([]);
});

test('a key pair is not taken for the network of the same name', async () => {
  const stack = await startStack();
  const name = `${stack.name}-outside`;
  const network = await stack.outside('Neutron::Net');
  const port = resource('Neutron::Port', { network: name, name: ref('key') });
  await stack.up({ key: keyPair(name), port });
  expect((await stack.live('port')).network_id).toBe(network);

  await stack.expectSettled();
  await stack.world.down(stack.name);
});
