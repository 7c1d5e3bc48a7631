import { expect, it } from 'vitest';
import { errorCodesOf } from '../support/world.ts';
import { NETWORK, neutron, ref, startStack } from './neutron-stack.ts';

const port = neutron('Port', { network: ref('net') });
const vlan = (name, segmentation_id) => ({ port: ref(name), segmentation_type: 'vlan', segmentation_id });

it('changes the sub-ports of a trunk, even one that is switched off', async () => {
  const stack = await startStack();
  const resources = (properties) => ({
    net: NETWORK.net,
    parent: port,
    one: port,
    two: port,
    trunk: neutron('Trunk', { port: ref('parent'), ...properties }),
  });
  const read = async () => {
    const [trunk] = await stack.list('trunks', { port_id: await stack.idOf('parent') });
    return {
      ...trunk,
      vlans: Object.fromEntries(trunk.sub_ports.map((one) => [one.segmentation_id, one.port_id])),
    };
  };
  await stack.up(resources({ description: 'first', sub_ports: [vlan('one', 10)], admin_state_up: false }));
  const [one, two, id] = await Promise.all(['one', 'two', 'trunk'].map(stack.idOf));
  expect(await read()).toMatchObject({ id, description: 'first', admin_state_up: false, vlans: { 10: one } });

  await stack.up(
    resources({ name: 'second', sub_ports: [vlan('two', 10), vlan('one', 20)], admin_state_up: false }),
  );
  expect(await read()).toMatchObject({
    id,
    name: 'second',
    admin_state_up: false,
    vlans: { 10: two, 20: one },
  });
  await stack.expectSettled();
  expect(await errorCodesOf(stack.up(resources({ port: ref('two') })))).toContain('impossible-change');

  await stack.up(resources({}));
  expect(await read()).toMatchObject({ id, admin_state_up: true, sub_ports: [] });
  const { trunk, ...rest } = resources({ sub_ports: [vlan('one', 5)], admin_state_up: false });
  await stack.up({ ...rest, renamed: trunk });
  expect((await read()).vlans).toEqual({ 5: one });
  await stack.down();
  expect(await stack.list('trunks', { id })).toEqual([]);
});

it('shares a router among sets of routes, and moves a route from one to another', async () => {
  const stack = await startStack();
  const routeSet = (...blocks) =>
    neutron('ExtraRouteSet', {
      router: ref('router'),
      routes: blocks.map((block) => ({ destination: `10.90.${block}.0/24`, nexthop: '10.72.0.9' })),
    });
  const up = async (sets) => {
    const link = neutron('RouterInterface', { router: ref('router'), subnet: ref('subnet') });
    await stack.up({ ...sets, ...NETWORK, router: neutron('Router', {}), link });
    const { routes } = await stack.read('routers', 'router');
    return routes.map(({ destination }) => Number(destination.split('.')[2])).sort();
  };
  expect(await up({ left: routeSet(1, 2), right: routeSet(3) })).toEqual([1, 2, 3]);
  expect(await up({ left: routeSet(3), right: routeSet(2, 4) })).toEqual([2, 3, 4]);
  await stack.expectSettled();
  expect(await errorCodesOf(up({ left: routeSet(3), right: routeSet(3) }))).toHaveLength(1);
  expect(await up({ left: routeSet(3), renamed: routeSet(2) })).toEqual([2, 3]);
  expect(await up({ left: routeSet(3) })).toEqual([3]);
  await stack.down();
});
