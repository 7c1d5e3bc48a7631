import { Failure } from '../document/index.ts';
import { type Cloud, unlessMissing } from '../openstack/index.ts';
import type { ServiceName } from './kit/index.ts';

/** The services that not every cloud has, by how the names of the types that need them begin. */
const SERVICES: Readonly<Record<string, ServiceName | 'swift'>> = {
  'AWS::CloudWatch::': 'alarming',
  'AWS::EC2::Volume': 'volume',
  'AWS::S3::': 'swift',
  'OS::Aodh::': 'alarming',
  'OS::Barbican::': 'keyManager',
  'OS::Cinder::': 'volume',
  'OS::Designate::': 'dns',
  'OS::Octavia::': 'loadBalancer',
  'OS::Swift::': 'swift',
};

/** The same for Neutron's extensions. */
const EXTENSIONS: Readonly<Record<string, string>> = {
  'OS::Neutron::AddressScope': 'address-scope',
  'OS::Neutron::ExtraRoute': 'extraroute-atomic',
  'OS::Neutron::FloatingIPPortForward': 'floating-ip-port-forwarding',
  'OS::Neutron::Metering': 'metering',
  'OS::Neutron::ProviderNet': 'provider',
  'OS::Neutron::QoS': 'qos',
  'OS::Neutron::RBACPolicy': 'rbac-policies',
  'OS::Neutron::Segment': 'segment',
  'OS::Neutron::SubnetPool': 'default-subnetpools',
  'OS::Neutron::Trunk': 'trunk',
};

/** What this cloud lacks for objects of the type, if it lacks anything. */
export async function whyUnavailable(cloud: Cloud, type: string): Promise<string | undefined> {
  const [service, extension] = [entryFor(type, SERVICES), entryFor(type, EXTENSIONS)];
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
