import { expect, test } from 'vitest';
import { errorsOf } from '../support/world.ts';
import { resource, startStack } from './stack.ts';

test('a null where an object is required never stands for an object with no name', async () => {
  const stack = await startStack();
  const { network } = await stack.cloud.network.post(['networks'], { network: { name: '' } });
  const resources = {
    map: resource('Heat::Value', { value: { one: 1 } }),
    subnet: resource('Neutron::Subnet', {
      network: { get_attr: ['map', 'value', 'two'] },
      cidr: '10.70.0.0/24',
    }),
  };
  expect(await errorsOf(stack.up(resources))).toMatchObject([
    { message: expect.stringContaining('is empty') },
  ]);
  expect((await stack.cloud.network.get(['networks', network.id])).network.subnets).toEqual([]);
});
