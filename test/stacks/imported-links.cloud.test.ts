import { expect, test } from 'vitest';
import { abandonStack } from '../support/requests.ts';
import { errorCodesOf } from '../support/world.ts';
import { floatingIp, ref, resource, routed, server, startStack, volume } from './stack.ts';

const FIRST_PORT = { get_attr: ['vm', 'addresses', ref('net'), 0, 'port'] };
const onNetwork = { ...routed, vm: server({ networks: [{ network: ref('net') }] }) };

/** Builds the resources, and has the stack forget them. Gives the id of each, as a user would look it up. */
async function abandoned(stack, resources) {
  await stack.up(resources);
  const ids = new Map();
  for (const address of Object.keys(resources)) ids.set(address, await stack.idOf(address));
  await stack.run(abandonStack, true, () => {});
  return ids;
}

test.each([
  ['itself', { fip: floatingIp({ port_id: FIRST_PORT }) }],
  [
    'an association',
    {
      fip: floatingIp(),
      link: resource('Neutron::FloatingIPAssociation', { floatingip_id: ref('fip'), port_id: FIRST_PORT }),
    },
  ],
])('an imported floating IP that is tied to a server by %s needs no update', async (_, tie) => {
  const stack = await startStack();
  const resources = { ...onNetwork, ...tie };
  const importing = await abandoned(stack, resources);
  if (importing.has('link')) importing.set('link', importing.get('fip'));

  await stack.up(resources, { importing, ignoreExisting: false });
  expect(stack.world.writes).toEqual([]);
  expect((await stack.up(resources)).actions).toEqual({});
  await stack.finish();
});

test.each(['volume', 'attachment'])('a volume attachment is imported by the id of its %s', async (kind) => {
  const stack = await startStack();
  const resources = {
    vm: server(),
    data: volume(),
    link: resource('Cinder::VolumeAttachment', { instance_uuid: ref('vm'), volume_id: ref('data') }),
  };
  const ids = await abandoned(stack, resources);
  const { id, attachments } = await stack.object(ids.get('data'));
  const as = (given) => ({ importing: new Map([...ids, ['link', given]]), ignoreExisting: false });

  expect(await errorCodesOf(stack.up(resources, as('anything')))).toEqual(['cannot-import']);
  await stack.up(resources, as(kind === 'volume' ? id : attachments[0].attachment_id));
  expect(stack.world.writes).toEqual([]);
  await stack.finish();
});

test('objects of an earlier stack that are not imported still refuse the new one', async () => {
  const stack = await startStack();
  const resources = { one: server(), two: server() };
  const ids = await abandoned(stack, resources);
  const partly = { importing: new Map([['one', ids.get('one')]]), ignoreExisting: false };
  expect(await errorCodesOf(stack.up(resources, partly))).toEqual(['built-elsewhere']);
  await stack.up(resources, { importing: ids, ignoreExisting: false });
  await stack.down();
});
