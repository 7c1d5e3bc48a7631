import { type Cloud, unlessMissing } from '../../openstack/index.ts';
import type { Survey } from '../kit/index.ts';

interface Zone {
  readonly zoneName: string;
  readonly zoneState: { readonly available: boolean };
}

/** The names of a service's availability zones that are in service. */
export async function listZones(cloud: Cloud, service: 'compute' | 'volume'): Promise<string[]> {
  const zones = await unlessMissing(
    cloud[service].list<Zone>(['os-availability-zone'], 'availabilityZoneInfo'),
  );
  return (zones ?? []).filter(({ zoneState }) => zoneState.available).map(({ zoneName }) => zoneName);
}

const READERS = {
  compute: (cloud: Cloud) => listZones(cloud, 'compute'),
  volume: (cloud: Cloud) => listZones(cloud, 'volume'),
};

/** An object's zone for a captured template, which names none where the cloud has only one. */
export async function chosenZone(
  survey: Survey,
  service: keyof typeof READERS,
  zone: string | undefined,
): Promise<string | undefined> {
  return (await survey.once(READERS[service])).length > 1 ? zone || undefined : undefined;
}
