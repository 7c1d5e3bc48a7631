import { Failure } from '../document/index.ts';
import { type Cloud, unlessMissing } from '../openstack/index.ts';
import type { ServiceName } from './kit/index.ts';

/** The optional services, by the prefix of the names of the types that need them. */
const SERVICES: Readonly<Record<string, ServiceName | 'swift'>> = {
  'AWS::EC2::Volume': 'volume',
  'AWS::S3::': 'swift',
  'OS::Aodh::': 'alarming',
  'OS::Barbican::': 'keyManager',
  'OS::Cinder::': 'volume',
  'OS::Designate::': 'dns',
  'OS::Magnum::': 'containerInfra',
  'OS::Manila::': 'share',
  'OS::Octavia::': 'loadBalancer',
  'OS::Swift::': 'swift',
};

/** Neutron's optional extensions, by the prefix of the names of the types that need them. */
const EXTENSIONS: Readonly<Record<string, string>> = {
  'OS::Neutron::AddressScope': 'address-scope',
  'OS::Neutron::ExtraRoute': 'extraroute-atomic',
  'OS::Neutron::FloatingIPPortForward': 'floating-ip-port-forwarding',
  'OS::Neutron::IKEPolicy': 'vpnaas',
  'OS::Neutron::IPsec': 'vpnaas',
  'OS::Neutron::Metering': 'metering',
  'OS::Neutron::ProviderNet': 'provider',
  'OS::Neutron::QoS': 'qos',
  'OS::Neutron::RBACPolicy': 'rbac-policies',
  'OS::Neutron::Segment': 'segment',
  'OS::Neutron::SubnetPool': 'default-subnetpools',
  'OS::Neutron::Trunk': 'trunk',
  'OS::Neutron::VPNService': 'vpnaas',
};

/** The successors of the services that OpenStack has retired, by the prefix of their types' names. */
const SUCCESSORS: Readonly<Record<string, string>> = {
  'AWS::CloudWatch::': "Ceilometer's alarms are retired. Use OS::Aodh::GnocchiAggregationByResourcesAlarm.",
  'OS::Monasca::': 'Monasca is retired. Use the OS::Aodh alarms.',
  'OS::Neutron::Firewall': 'FWaaS v1 is retired. Use OS::Neutron::SecurityGroup.',
  'OS::Neutron::LBaaS::': 'LBaaS v2 is retired. Use the OS::Octavia type of the same name.',
  'OS::Sahara::':
    'Sahara is retired. Build the cluster from an OS::Heat::ResourceGroup and software deployments.',
  'OS::Senlin::': 'Senlin is retired. Use OS::Heat::AutoScalingGroup and OS::Heat::ScalingPolicy.',
};

/** The service that the type needs, if it is one that not every cloud has. */
export function serviceFor(type: string): ServiceName | 'swift' | undefined {
  return entryFor(type, SERVICES);
}

/** The extension of Neutron that the type needs. */
export function extensionFor(type: string): string | undefined {
  return entryFor(type, EXTENSIONS);
}

export function successorOf(type: string): string | undefined {
  return entryFor(type, SUCCESSORS);
}

/** What this cloud lacks for objects of the type, if it lacks anything. */
export async function whyUnavailable(cloud: Cloud, type: string): Promise<string | undefined> {
  const [service, extension] = [serviceFor(type), extensionFor(type)];
  try {
    if (service) cloud[service].require();
  } catch (error) {
    if (error instanceof Failure) return error.message;
    throw error;
  }
  if (extension && !(await unlessMissing(cloud.network.get(['extensions', extension]))))
    return `The cloud's Neutron has no extension "${extension}".`;
  return undefined;
}

function entryFor<T>(type: string, table: Readonly<Record<string, T>>): T | undefined {
  return Object.entries(table).find(([beginning]) => type.startsWith(beginning))?.[1];
}
