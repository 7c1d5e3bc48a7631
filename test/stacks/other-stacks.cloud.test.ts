import { expect, test } from 'vitest';
import { setProtection } from '../support/requests.ts';
import { errorsOf } from '../support/world.ts';
import { floatingIp, ref, resource, routed, server, startStack, volume } from './stack.ts';

const LINKS = {
  'a volume attachment': ({ vm }) => ({
    data: volume(),
    link: resource('Cinder::VolumeAttachment', { instance_uuid: vm, volume_id: ref('data') }),
  }),
  'an association': ({ port }) => ({
    fip: floatingIp({}, {}),
    link: resource('Neutron::FloatingIPAssociation', { floatingip_id: ref('fip'), port_id: port }),
  }),
  'a floating IP': ({ port }) => ({ link: floatingIp({ port_id: port }, {}) }),
};

test.each(Object.entries(LINKS))(
  '%s of another stack is named, and protection keeps it',
  async (_, linksTo) => {
    const stack = await startStack();
    const { world, cloud } = stack;
    const resources = (user_data) => ({
      ...routed,
      vm: server({ networks: [{ network: ref('net') }], user_data }),
    });
    await stack.up(resources('one'));
    const vm = await stack.idOf('vm');
    const [port] = await cloud.network.list(['ports'], 'ports', { query: { device_id: vm } });
    const other = `${stack.name}-other`;
    await world.up(other, { resources: linksTo({ vm, port: port.id }) });
    const message = expect.stringContaining(`"link" of the stack "${other}"`);

    expect((await stack.plan(resources('two'))).warnings).toMatchObject([
      { code: 'affects-other-stack', message },
    ]);

    await world.command((session) => setProtection(session, other, '', true));
    try {
      for (const harm of [() => world.down(stack.name), () => stack.up(resources('two'))]) {
        expect(await errorsOf(harm())).toMatchObject([{ code: 'protected', message }]);
        expect(world.writes).toEqual([]);
      }
    } finally {
      await world.command((session) => setProtection(session, other, '', false));
    }
    await world.down(other);
    await stack.down();
  },
);
