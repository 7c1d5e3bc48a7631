import type { Cloud } from '../../../openstack/index.ts';
import { floatingIps } from '../../neutron/index.ts';
import type { Nic } from './nic.ts';

/** Points the entry's floating IP, if it has one, at its port. */
export async function pointFloatingIp(
  cloud: Cloud,
  { floating_ip, fixed_ip }: Nic,
  port: string,
): Promise<void> {
  if (!floating_ip || (await floatingIps.get(cloud, floating_ip)).port_id === port) return;
  await floatingIps.update(cloud, floating_ip, { port_id: port, fixed_ip_address: fixed_ip || undefined });
}

/** Takes a floating IP off these ports, unless it has since been pointed elsewhere. */
export async function releaseFloatingIp(cloud: Cloud, id: string, ports: readonly string[]): Promise<void> {
  const port = (await floatingIps.read(cloud, id))?.port_id;
  if (port && ports.includes(port)) await floatingIps.update(cloud, id, { port_id: null });
}
