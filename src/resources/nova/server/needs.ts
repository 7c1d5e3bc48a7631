import { type Cloud, unlessMissing } from '../../../openstack/index.ts';
import { LATER } from '../../kit/index.ts';
import { devicesOf } from './block-devices.ts';
import type { ServerProps } from './schema.ts';

interface Flavor {
  readonly vcpus: number;
  readonly ram: number;
}

/** What a server takes from the quotas. Whatever is not known yet counts as nothing. */
export async function needs(props: ServerProps, cloud: Cloud): Promise<Record<string, number>> {
  const flavor = props.flavor === LATER ? undefined : await flavorOf(cloud, props.flavor);
  const newPorts = (props.networks ?? []).filter((nic) => !nic.port && nic.allocate_network !== 'none');
  const newVolumes = devicesOf(props).filter(({ image, snapshot_id }) => image || snapshot_id);
  const amounts = {
    'compute.instances': 1,
    'compute.cores': flavor?.vcpus ?? 0,
    'compute.ram': flavor?.ram ?? 0,
    'network.port': newPorts.length,
    'volume.volumes': newVolumes.length,
    'volume.gigabytes': newVolumes.reduce((sum, { volume_size }) => sum + (volume_size || 0), 0),
  };
  return Object.fromEntries(Object.entries(amounts).filter(([, amount]) => amount > 0));
}

/** A cache of flavors: their sizes never change, and a group of a thousand servers should ask only once. */
const flavors = new WeakMap<Cloud, Map<string, Promise<Flavor | undefined>>>();

function flavorOf(cloud: Cloud, id: string): Promise<Flavor | undefined> {
  const known = flavors.get(cloud) ?? new Map<string, Promise<Flavor | undefined>>();
  const flavor = known.get(id) ?? fetchFlavor(cloud, id);
  flavors.set(cloud, known.set(id, flavor));
  flavor.catch(() => known.delete(id));
  return flavor;
}

async function fetchFlavor(cloud: Cloud, id: string): Promise<Flavor | undefined> {
  return (await unlessMissing(cloud.compute.get<{ flavor: Flavor }>(['flavors', id])))?.flavor;
}
