import { Failure } from '../../document/index.ts';
import type { Cloud } from '../../openstack/index.ts';
import type { NamedObject } from '../kit/index.ts';
import type { Port } from './api.ts';

// The ports that Octavia's drivers make. Their owner is often Nova or nobody, so they are known by their names.

/** A port that holds a load balancer's address. The name ends in the load balancer's id. */
const ADDRESS_PORT = /^(?:octavia-lb|ovn-lb-vip(?:-additional-\d+)?)-([\da-f-]{36})$/;

/** An amphora's own port, or the source of OVN's health checks. Neither names its load balancer. */
const SERVING_PORT = /^(octavia-lb-(vrrp|member)|ovn-lb-hm)-/;

interface Balancer {
  readonly id: string;
  readonly vip_subnet_id: string;
  readonly pools: readonly { readonly id: string }[];
}

interface Member {
  readonly id: string;
  readonly subnet_id?: string | null;
}

/** A load balancer or a pool's member, for which Octavia keeps a port on the subnet. */
export interface SubnetUser extends NamedObject {
  readonly subnet: string;
}

/** The load balancer whose address the port holds. */
export function balancerAt({ name = '', device_owner, device_id }: Port): string | undefined {
  if (device_owner === 'Octavia' && device_id.startsWith('lb-')) return device_id.slice('lb-'.length);
  return ADDRESS_PORT.exec(name)?.[1];
}

export function servesBalancer({ name = '' }: Port): boolean {
  return SERVING_PORT.test(name);
}

/** The project's load balancers and members, with their subnets. None, if the login cannot ask Octavia. */
export async function balancerParts(cloud: Cloud): Promise<SubnetUser[]> {
  const query = { project_id: cloud.identity.projectId };
  try {
    const balancers = await cloud.loadBalancer.list<Balancer>(['lbaas', 'loadbalancers'], 'loadbalancers', {
      query,
    });
    return (await Promise.all(balancers.map((balancer) => partsOf(cloud, balancer)))).flat();
  } catch (error) {
    if (error instanceof Failure) return [];
    throw error;
  }
}

async function partsOf(cloud: Cloud, { id, vip_subnet_id, pools }: Balancer): Promise<SubnetUser[]> {
  const lists = pools.map((pool) =>
    cloud.loadBalancer.list<Member>(['lbaas', 'pools', pool.id, 'members'], 'members'),
  );
  const members = (await Promise.all(lists)).flat().map((member) => ({
    id: member.id,
    label: `member ${member.id} of load balancer ${id}`,
    partOf: id,
    subnet: member.subnet_id ?? vip_subnet_id,
  }));
  return [{ id, label: `load balancer ${id}`, partOf: id, subnet: vip_subnet_id }, ...members];
}
