import { expect, onTestFinished, test } from 'vitest';
import { expectOutcome, expectOutcomes, NOTHING, openCloud, outcome } from './support.ts';

function interfacesOf({ cloud }, { id }) {
  const remove = (target) => cloud.network.put(['routers', id, 'remove_router_interface'], target);
  async function add(target) {
    const added = await cloud.network.put(['routers', id, 'add_router_interface'], target);
    onTestFinished(() => outcome(remove(target)));
    return added;
  }
  return { add, remove };
}

test('routers: gateways', async () => {
  const { routers, networks, ports, publicId } = await openCloud();
  const external = { network_id: await publicId() };
  const router = await routers.make({ external_gateway_info: external });
  expect(router.external_gateway_info).toMatchObject({ ...external, enable_snat: true });
  expect(router.external_gateway_info.external_fixed_ips).toHaveLength(2);
  expect(await ports.list({ device_id: router.id })).toEqual([]);

  await expectOutcomes(routers.make, [
    [{ external_gateway_info: { network_id: (await networks.make({})).id } }, '400 BadRequest'],
    [{ external_gateway_info: { ...external, enable_snat: true } }, '403 PolicyNotAuthorized'],
    [{ distributed: false }, '403 PolicyNotAuthorized'],
    [{ ha: false }, '403 PolicyNotAuthorized'],
  ]);
  const again = await routers.update(router.id, { external_gateway_info: external });
  expect(again.external_gateway_info).toEqual(router.external_gateway_info);
  expect((await routers.update(router.id, { external_gateway_info: {} })).external_gateway_info).toBeNull();
});

test('routers: interfaces', async () => {
  const tools = await openCloud();
  const { routers, subnets, ports, subnetOn } = tools;
  const { id: subnet_id, network_id } = await subnetOn('10.77.0.0/24', {
    allocation_pools: [{ start: '10.77.0.10', end: '10.77.0.20' }],
  });
  const overlapping = await subnetOn('10.77.0.0/25');
  const gatewayless = await subnets.make({
    network_id: overlapping.network_id,
    cidr: '10.77.1.0/24',
    gateway_ip: null,
  });
  const [first, second] = [await routers.make({}), await routers.make({})];
  const { add, remove } = interfacesOf(tools, first);

  const { port_id } = await add({ subnet_id });
  expect(await ports.list({ device_id: first.id })).toMatchObject([
    {
      id: port_id,
      device_owner: 'network:router_interface',
      security_groups: [],
      fixed_ips: [{ ip_address: '10.77.0.1' }],
    },
  ]);
  await expectOutcomes(add, [
    [{ subnet_id }, '400 BadRequest'],
    [{ subnet_id: overlapping.id }, '400 BadRequest'],
    [{ subnet_id: gatewayless.id }, '400 BadRequest'],
    [{ subnet_id: NOTHING }, '404 SubnetNotFound'],
    [{ port_id }, '409 PortInUse busy'],
    [{}, '400 BadRequest'],
  ]);
  await expectOutcomes(remove, [
    [{ subnet_id: overlapping.id }, '404 RouterInterfaceNotFoundForSubnet'],
    [{ subnet_id: NOTHING }, '404 SubnetNotFound'],
    [{ port_id: NOTHING }, '404 RouterInterfaceNotFound'],
  ]);
  await expectOutcome(routers.delete(first.id), '409 RouterInUse busy');
  await expectOutcome(ports.delete(port_id), '409 ServicePortInUse');
  await expectOutcome(subnets.delete(subnet_id), '409 SubnetInUse busy');
  await expectOutcome(subnets.update(subnet_id, { gateway_ip: '10.77.0.2' }), '409 GatewayIpInUse busy');

  const routeVia = (nexthop) =>
    routers.update(first.id, { routes: [{ destination: '10.9.0.0/16', nexthop }] });
  await expectOutcome(routeVia('10.99.0.1'), '400 InvalidRoutes');
  await routeVia('10.77.0.9');
  await expectOutcome(remove({ subnet_id }), '409 RouterInterfaceInUseByRoute busy');
  await routers.update(first.id, { routes: [] });

  // A second router needs a port of its own, which goes when the interface does.
  const other = interfacesOf(tools, second);
  await expectOutcome(other.add({ subnet_id }), '409 IpAddressAlreadyAllocated');
  const port = await ports.make({ network_id });
  await other.add({ port_id: port.id });
  await other.remove({ port_id: port.id });
  await expectOutcome(ports.get(port.id), '404 PortNotFound');
});

test('routers: the IPv6 subnets of a network share a port', async () => {
  const tools = await openCloud();
  const first = await tools.subnetOn('fd77:1::/64', { ip_version: 6 });
  const { network_id } = first;
  const second = await tools.subnets.make({ network_id, ip_version: 6, cidr: 'fd77:2::/64' });
  const advertised = await tools.subnets.make({
    network_id,
    ip_version: 6,
    cidr: 'fd77:3::/64',
    ipv6_address_mode: 'slaac',
  });
  const { add, remove } = interfacesOf(tools, await tools.routers.make({}));

  const { port_id } = await add({ subnet_id: first.id });
  expect((await add({ subnet_id: second.id })).port_id).toBe(port_id);
  await expectOutcome(add({ subnet_id: advertised.id }), '400 BadRequest');
  await remove({ subnet_id: first.id });
  expect((await tools.ports.get(port_id)).fixed_ips).toEqual([
    { subnet_id: second.id, ip_address: 'fd77:2::' },
  ]);
});

test('floating IPs need a route, and hold on to it', async () => {
  const tools = await openCloud();
  const { routers, ports, floatingIps, subnetOn, publicId } = tools;
  const { id: subnet_id, network_id } = await subnetOn('10.77.0.0/24');
  const floating_network_id = await publicId();
  const router = await routers.make({});
  const { add, remove } = interfacesOf(tools, router);
  await add({ subnet_id });
  const { id: port_id } = await ports.make({ network_id, fixed_ips: [{ ip_address: '10.77.0.5' }] });
  const { id, floating_ip_address } = await floatingIps.make({ floating_network_id });
  expect(floating_ip_address).toMatch(/^172\.24\./);

  await expectOutcome(floatingIps.update(id, { port_id }), '404 ExternalGatewayForFloatingIPNotFound');
  await routers.update(router.id, { external_gateway_info: { network_id: floating_network_id } });
  await floatingIps.update(id, { port_id });
  const associated = { port_id, router_id: router.id, fixed_ip_address: '10.77.0.5' };
  expect(await floatingIps.update(id, { description: 'kept' })).toMatchObject(associated);
  expect(await floatingIps.list({ router_id: router.id })).toMatchObject([{ id }]);

  await expectOutcomes(
    (fields) => floatingIps.make({ floating_network_id, ...fields }),
    [
      [{ port_id }, '409 FloatingIPPortAlreadyAssociated'],
      [{ port_id: NOTHING }, '404 PortNotFound'],
      [{ port_id, fixed_ip_address: '10.77.0.99' }, '400 BadRequest'],
      [{ fixed_ip_address: '10.77.0.5' }, '400 BadRequest'],
      [{ floating_network_id: network_id }, '400 BadRequest'],
      [{ floating_ip_address: '172.24.9.9' }, '403 PolicyNotAuthorized'],
    ],
  );
  await expectOutcome(remove({ subnet_id }), '409 RouterInterfaceInUseByFloatingIP busy');
  await expectOutcome(
    routers.update(router.id, { external_gateway_info: {} }),
    '409 RouterExternalGatewayInUseByFloatingIp busy',
  );

  // It moves straight from one port to another, and is let go when that port is deleted.
  const next = await ports.make({ network_id });
  expect((await floatingIps.update(id, { port_id: next.id })).port_id).toBe(next.id);
  await ports.delete(next.id);
  expect(await floatingIps.get(id)).toMatchObject({ port_id: null, router_id: null, fixed_ip_address: null });
});
