import type { Cloud } from '../../openstack/index.ts';

/** Where a command acts. It is printed as JSON, so its fields are public. */
export interface Destination {
  /** The cloud's name in `clouds.yaml`, or `sandbox`. Null if the `OS_*` variables describe it. */
  readonly name: string | null;
  readonly authUrl: string;
  readonly project: string;
  readonly projectId: string;
  readonly region: string | null;
  /** The services that the settings send to another region, by service type. */
  readonly serviceRegions: Readonly<Record<string, string>>;
}

export function destinationOf({
  cloud: { identity },
  cloudName,
}: {
  readonly cloud: Cloud;
  readonly cloudName?: string | undefined;
}): Destination {
  const { authUrl, projectName, projectId, region, serviceRegions } = identity;
  return {
    name: cloudName ?? null,
    authUrl,
    project: projectName,
    projectId,
    region: region ?? null,
    serviceRegions: Object.fromEntries(Object.entries(serviceRegions).filter(([, own]) => own !== region)),
  };
}
