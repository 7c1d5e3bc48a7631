import { Failure } from '../document/index.ts';
import { type Cloud, CloudError, type Service } from '../openstack/index.ts';
import { allTypes, extensionFor, MICROVERSION_FEATURES, serviceFor } from '../resources/index.ts';
import { attempt, type Finding } from './finding.ts';

interface Probe {
  readonly title: string;
  /** A cheap read that any member may make. */
  read(cloud: Cloud): Promise<unknown>;
  /** What a cloud without the service lacks, besides the types that name it as a requirement. */
  readonly servesAlso?: readonly string[];
}

const ONE = { query: { limit: 1 } };

const PROBES = {
  network: {
    title: 'Neutron',
    read: ({ network }) => network.get(['networks'], ONE),
    servesAlso: ['OS::Neutron::*'],
  },
  compute: {
    title: 'Nova',
    read: ({ compute }) => compute.get(['flavors'], ONE),
    servesAlso: ['OS::Nova::*'],
  },
  image: {
    title: 'Glance',
    read: ({ image }) => image.get(['images'], ONE),
    servesAlso: ['OS::Glance::*', 'servers and volumes from an image'],
  },
  volume: { title: 'Cinder', read: ({ volume }) => volume.get(['volumes'], ONE) },
  loadBalancer: {
    title: 'Octavia',
    read: ({ loadBalancer }) => loadBalancer.get(['lbaas', 'loadbalancers'], ONE),
  },
  dns: { title: 'Designate', read: ({ dns }) => dns.get(['zones'], ONE) },
  keyManager: { title: 'Barbican', read: ({ keyManager }) => keyManager.get(['secrets'], ONE) },
  alarming: { title: 'Aodh', read: ({ alarming }) => alarming.get(['alarms'], ONE) },
  share: { title: 'Manila', read: ({ share }) => share.get(['shares'], ONE) },
  containerInfra: { title: 'Magnum', read: ({ containerInfra }) => containerInfra.get(['clusters'], ONE) },
  swift: {
    title: 'Swift',
    read: ({ swift }) => swift.send('HEAD', []),
    servesAlso: ['signals and metadata by temporary URL'],
  },
} satisfies Record<string, Probe>;

type ServiceKey = keyof typeof PROBES;

export function deployableTypes(): string[] {
  return allTypes().flatMap((type) => (type.kind === 'described' ? [] : type.type));
}

/** Whether each service answers and, if it does, which of its versions and extensions it has. */
export async function checkServices(cloud: Cloud): Promise<Finding[]> {
  const keys = Object.keys(PROBES) as ServiceKey[];
  const services = await Promise.all(keys.map((key) => checkService(cloud, key)));
  const answers = (key: ServiceKey): boolean => services[keys.indexOf(key)]?.status === 'ok';
  const details = await Promise.all([
    ...(['compute', 'volume'] as const)
      .filter(answers)
      .map((key) => attempt('versions', () => checkVersion(key, cloud[key]))),
    answers('network') ? attempt('extensions', () => checkExtensions(cloud.network)) : [],
  ]);
  return [...services, ...details.flat()];
}

async function checkService(cloud: Cloud, key: ServiceKey): Promise<Finding> {
  const { title, read, servesAlso = [] }: Probe = PROBES[key];
  try {
    await read(cloud);
    return { area: 'services', status: 'ok', message: `${title} answers.` };
  } catch (error) {
    if (!(error instanceof Failure)) throw error;
    const { code, hint, facts } = error.diagnostics[0] ?? {};
    // A service that the catalog has on another interface is a matter of settings.
    const isAbsent = code === 'missing-service' && facts?.interfaces === undefined;
    const isForbidden = error instanceof CloudError && error.facts.status === 403;
    return {
      area: 'services',
      status: isAbsent || isForbidden ? 'limited' : 'failed',
      message: error.message,
      hint: isAbsent ? undefined : hint,
      unavailable: [...deployableTypes().filter((type) => serviceFor(type) === key), ...servesAlso],
    };
  }
}

async function checkVersion(key: 'compute' | 'volume', service: Service): Promise<Finding[]> {
  const newest = await service.newestMicroversion();
  const unavailable: string[] = [];
  for (const [microversion, feature] of MICROVERSION_FEATURES[key]) {
    if (!(await service.supports(microversion))) unavailable.push(`${feature} (${microversion})`);
  }
  const message = `${PROBES[key].title} has ${newest ? `microversions up to ${newest}` : 'no microversions'}.`;
  return [
    unavailable.length > 0
      ? { area: 'versions', status: 'limited', message, unavailable }
      : { area: 'versions', status: 'ok', message },
  ];
}

async function checkExtensions(neutron: Service): Promise<Finding[]> {
  const offered = await neutron.list<{ alias: string }>(['extensions'], 'extensions');
  const types = deployableTypes();
  const needed = new Set(types.flatMap((type) => extensionFor(type) ?? []));
  const lacking = [...needed].filter((extension) => !offered.some(({ alias }) => alias === extension));
  if (lacking.length === 0)
    return [{ area: 'extensions', status: 'ok', message: 'Neutron has every extension that a type needs.' }];
  return lacking.map((extension) => ({
    area: 'extensions',
    status: 'limited',
    message: `Neutron has no extension "${extension}".`,
    unavailable: types.filter((type) => extensionFor(type) === extension),
  }));
}
