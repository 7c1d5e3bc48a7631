import { describe, expect, it } from 'vitest';
import { NETWORK, neutron, ref, startStack } from './neutron-stack.ts';
import { expectReplacement, walk } from './neutron-walk.ts';

const anything = expect.anything();

describe('Port', () => {
  const groups = { a: neutron('SecurityGroup', {}), b: neutron('SecurityGroup', {}) };
  const port = (properties) => neutron('Port', { network: ref('net'), ...properties });
  const addressesOf = async (stack, name) =>
    (await stack.read('ports', name)).fixed_ips.map(({ ip_address }) => ip_address).sort();

  it('is updated in place', async () => {
    const stack = await startStack();
    await stack.up({ ...NETWORK, ...groups });
    const [a, b] = [await stack.idOf('a'), await stack.idOf('b')];
    const pairs = (ip_address) => [{ ip_address }];
    await walk(
      stack,
      { ...NETWORK, ...groups },
      ['Port', 'ports', { network: ref('net') }],
      [
        [
          {
            name: 'a',
            admin_state_up: false,
            device_id: 'd1',
            device_owner: 'vip',
            dns_name: 'www',
            security_groups: [a],
            allowed_address_pairs: pairs('10.72.0.200'),
            'binding:vnic_type': 'macvtap',
            tags: ['x'],
          },
        ],
        [
          {
            name: 'b',
            device_id: 'd2',
            dns_name: 'ftp',
            security_groups: [b],
            allowed_address_pairs: pairs('192.0.2.0/24'),
          },
        ],
        [
          { port_security_enabled: false },
          { port_security_enabled: false, security_groups: [], allowed_address_pairs: [] },
        ],
        [{ port_security_enabled: true }, { port_security_enabled: true, security_groups: [anything] }],
        [{ security_groups: [] }],
        [{ value_specs: { port_security_enabled: false } }, { port_security_enabled: false }],
      ],
    );
    await stack.down();
  });

  it('moves between addresses of both IP versions, and none', async () => {
    const stack = await startStack();
    const six = neutron('Subnet', { network: ref('net'), cidr: 'fd72:c::/64', ip_version: 6 });
    const ids = new Set();
    for (const [properties, addresses] of [
      [{ fixed_ips: [{ ip_address: 'fd72:000c:0:0::0015' }] }, ['fd72:c::15']],
      [
        { fixed_ips: [{ subnet_id: ref('subnet'), ip_address: '10.72.0.5' }, { ip_address: 'fd72:c::16' }] },
        ['10.72.0.5', 'fd72:c::16'],
      ],
      [{ no_fixed_ips: true }, []],
      [{}, [expect.stringMatching(/^10\.72\.0\./), expect.stringMatching(/^fd72:c:/)]],
    ]) {
      await stack.up({ ...NETWORK, six, subject: port(properties) });
      expect(await addressesOf(stack, 'subject')).toEqual(addresses);
      ids.add(await stack.idOf('subject'));
    }
    expect(ids.size).toBe(1);
    await stack.down();
  });

  it('gets an IPv4 address back beside the one that it gave itself', async () => {
    const stack = await startStack();
    const modes = { ipv6_address_mode: 'slaac', ipv6_ra_mode: 'slaac' };
    const six = neutron('Subnet', { network: ref('net'), cidr: 'fd72:d::/64', ip_version: 6, ...modes });
    for (const properties of [{}, { no_fixed_ips: true }, {}])
      await stack.up({ ...NETWORK, six, subject: port(properties) });
    expect(await addressesOf(stack, 'subject')).toEqual([
      expect.stringMatching(/^10\.72\.0\./),
      expect.stringMatching(/^fd72:d:/),
    ]);
    await stack.down();
  });

  it('can swap addresses with another', async () => {
    const stack = await startStack();
    const at = (ip_address) => port({ fixed_ips: [{ ip_address }] });
    await stack.up({ ...NETWORK, a: at('10.72.0.5'), b: at('10.72.0.6') });
    await stack.up({ ...NETWORK, a: at('10.72.0.6'), b: at('10.72.0.5') });
    expect([await addressesOf(stack, 'a'), await addressesOf(stack, 'b')]).toEqual([
      ['10.72.0.6'],
      ['10.72.0.5'],
    ]);
    await stack.down();
  });

  describe('with a fixed address', () => {
    const fixed = (more) => ({
      ...NETWORK,
      subject: port({ fixed_ips: [{ ip_address: '10.72.0.5' }], ...more }),
    });
    const always = { replacement_policy: 'REPLACE_ALWAYS' };

    it('hands it to its replacement, along with a fixed MAC address', async () => {
      const stack = await startStack();
      await stack.up(fixed({}));
      for (const more of [
        always,
        { mac_address: 'FA-16-3E-72-00-01' },
        { mac_address: 'fa16.3e72.0001', ...always },
      ]) {
        await expectReplacement(stack, 'ports', fixed(more));
        expect(await addressesOf(stack, 'subject')).toEqual(['10.72.0.5']);
      }
      expect((await stack.read('ports', 'subject')).mac_address).toBe('fa:16:3e:72:00:01');
      await stack.down();
    });

    it('has it back after a rollback', async () => {
      const stack = await startStack();
      await stack.up(fixed({}));
      const id = await stack.idOf('subject');
      const broken = { type: 'OS::Heat::TestResource', properties: { fail: true, value: ref('subject') } };
      await stack.upAndRollBack({ ...fixed(always), broken });

      const ports = await stack.list('ports', { network_id: await stack.idOf('net') });
      expect(ports).toMatchObject([{ id, fixed_ips: [{ ip_address: '10.72.0.5' }] }]);
      await stack.expectSettled();
      await stack.down();
    });
  });
});
