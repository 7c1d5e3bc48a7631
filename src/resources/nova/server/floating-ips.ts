import { type Cloud, unlessMissing } from '../../../openstack/index.ts';
import type { Nic } from './nic.ts';

interface FloatingIp {
  readonly port_id: string | null;
}

/** Points the entry's floating IP, if it has one, at its port. */
export async function pointFloatingIp(
  cloud: Cloud,
  { floating_ip, fixed_ip }: Nic,
  port: string,
): Promise<void> {
  if (!floating_ip) return;
  const route = ['floatingips', floating_ip];
  if ((await cloud.network.get<{ floatingip: FloatingIp }>(route)).floatingip.port_id === port) return;
  await cloud.network.put(route, { floatingip: { port_id: port, fixed_ip_address: fixed_ip || undefined } });
}

/** Takes a floating IP off these ports. One that has moved on is left alone. */
export async function releaseFloatingIp(cloud: Cloud, id: string, ports: readonly string[]): Promise<void> {
  const route = ['floatingips', id];
  const port = (await unlessMissing(cloud.network.get<{ floatingip: FloatingIp }>(route)))?.floatingip
    .port_id;
  if (port && ports.includes(port)) await cloud.network.put(route, { floatingip: { port_id: null } });
}
