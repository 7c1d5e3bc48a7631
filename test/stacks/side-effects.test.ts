import { expect, test } from 'vitest';
import { orderRemarks } from '../../src/plan/index.ts';
import { net, port, ref, server, startStack, subnet, volume } from './stack.ts';

const RETAIN = { deletion_policy: 'Retain' };
const remarksOn = ({ changes }, address) =>
  orderRemarks(changes.find(({ resource }) => resource === address));

test('a plan names the boot volume that a server leaves behind, and not one that the stack has', async () => {
  const stack = await startStack();
  const resources = (user_data) => ({
    data: volume(),
    vm: server({
      image: undefined,
      user_data,
      block_device_mapping_v2: [
        { boot_index: 0, image: 'cirros', volume_size: 1 },
        { boot_index: -1, volume_id: ref('data') },
      ],
    }),
  });
  await stack.up(resources('one'));
  const data = await stack.idOf('data');
  const boot = (await stack.live('vm'))['os-extended-volumes:volumes_attached'].find(({ id }) => id !== data);

  const plan = await stack.up(resources('two'));
  expect(plan.changes[0].sideEffects).toEqual([`the volume ${boot.id} stays in the cloud`]);
  expect(stack.inventory()).toContain(boot.id);
  expect(remarksOn(await stack.world.down(stack.name), 'vm')).toEqual([expect.stringContaining('stays')]);
});

test('a plan says that a replaced object which is retained stays', async () => {
  const stack = await startStack();
  await stack.up({ vm: server({ user_data: 'one' }, RETAIN) });
  const id = await stack.idOf('vm');
  const plan = await stack.up({ vm: server({ user_data: 'two' }, RETAIN) });
  expect(remarksOn(plan, 'vm')).toEqual([`the old object ${id} stays in the cloud, in no stack`]);
  expect(stack.inventory()).toContain(id);
});

test('a plan says that a retained server loses its port', async () => {
  const stack = await startStack();
  const vm = server({ networks: [{ port: ref('port') }] }, RETAIN);
  await stack.up({ net: net(), subnet: subnet('10.71.0.0/24'), port: port(), vm });
  const id = await stack.idOf('vm');
  const plan = await stack.world.down(stack.name);
  expect(remarksOn(plan, 'vm')).toEqual(['it is disconnected when "port" is deleted']);
  expect((await stack.object(id)).addresses).toEqual({});
});
