import { didYouMean, fail } from '../document/index.ts';
import type { Api } from './discovery.ts';
import type { ConnectorSettings } from './settings.ts';

interface Endpoint {
  readonly interface: string;
  readonly region_id?: string | null;
  readonly region?: string | null;
  readonly url: string;
}

export type Catalog = readonly {
  readonly type: string;
  readonly name?: string;
  readonly endpoints: readonly Endpoint[];
}[];

/** The region in which `apis` are used: the one that the settings name, or the only one that has them. */
export function chooseRegion(
  catalog: Catalog,
  apis: readonly Api[],
  wanted: string | undefined,
): string | undefined {
  const regions = regionsWith(catalog, apis);
  const choice = `Set OS_REGION_NAME, or "region_name" in clouds.yaml, to one of: ${regions.join(', ')}.`;

  if (wanted === undefined && regions.length > 1) {
    fail('missing-cloud-settings', 'The cloud has several regions, and none is chosen.', { hint: choice });
  }
  if (wanted !== undefined && regions.length > 0 && !regions.includes(wanted)) {
    fail('unknown-region', `The cloud has no region "${wanted}".`, {
      hint: didYouMean(wanted, regions) ?? choice,
    });
  }
  return wanted ?? regions[0];
}

export function regionsWith(catalog: Catalog, apis: readonly Api[]): string[] {
  const endpoints = apis.flatMap((api) => endpointsOf(catalog, api));
  return [...new Set(endpoints.flatMap((endpoint) => regionOf(endpoint) ?? []))];
}

/** Looks `api` up, under any of its names, in a setting that is keyed by service type. */
export function settingFor<T>(api: Api, byType: Readonly<Record<string, T>> = {}): T | undefined {
  return [...api.types, ...(api.aliases ?? [])].map((type) => byType[type]).find(Boolean);
}

export function findEndpoint(
  catalog: Catalog,
  api: Api,
  region: string | undefined,
  settings: ConnectorSettings,
): string {
  const override = settingFor(api, settings.endpoints);
  if (override) return override;

  const [type, name] = [settingFor(api, settings.serviceTypes), settingFor(api, settings.serviceNames)];
  const entries = catalog.filter((entry) => !name || entry.name === name);
  const nearby = endpointsOf(entries, type ? { ...api, types: [type] } : api).filter(
    (endpoint) => (regionOf(endpoint) ?? region) === region,
  );
  const wanted = settingFor(api, settings.serviceInterfaces) ?? settings.interfaces;
  const [found] = wanted.flatMap((face) => nearby.filter((endpoint) => endpoint.interface === face));
  if (found && URL.canParse(found.url)) return found.url.replace(/\/+$/, '');

  const service = `${api.title} (${type ?? api.types[0]}${name ? `, named "${name}"` : ''})${region ? ` in the region "${region}"` : ''}`;
  if (nearby.length === 0) {
    return fail('missing-service', `The cloud has no ${service}.`, {
      hint: '"openstack catalog list" shows the services of each region.',
    });
  }
  const interfaces = [...new Set(nearby.map((endpoint) => endpoint.interface))].join(', ');
  return fail('missing-service', `${service} has no usable "${wanted.join('" or "')}" endpoint.`, {
    hint: `Set OS_INTERFACE, or "interface" in clouds.yaml, to one of: ${interfaces}.`,
    facts: { interfaces },
  });
}

function endpointsOf(catalog: Catalog, api: Api): Endpoint[] {
  return api.types
    .flatMap((type) => catalog.filter((entry) => entry.type === type))
    .flatMap((entry) => entry.endpoints);
}

function regionOf(endpoint: Endpoint): string | undefined {
  return endpoint.region_id ?? endpoint.region ?? undefined;
}
