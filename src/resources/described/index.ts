import type { ResourceType } from '../kit/index.ts';
import { types as aodh } from './aodh.ts';
import { types as awsEc2 } from './aws-ec2.ts';
import { types as awsServices } from './aws-services.ts';
import { types as awsVpc } from './aws-vpc.ts';
import { types as barbican } from './barbican.ts';
import { types as blazar } from './blazar.ts';
import { types as cinder } from './cinder.ts';
import { types as designate } from './designate.ts';
import { types as glance } from './glance.ts';
import { types as heat } from './heat.ts';
import { types as ironic } from './ironic.ts';
import { types as magnum } from './magnum.ts';
import { types as manila } from './manila.ts';
import { types as mistral } from './mistral.ts';
import { types as monasca } from './monasca.ts';
import { types as neutron } from './neutron.ts';
import { types as neutronFirewall } from './neutron-firewall.ts';
import { types as neutronGateways } from './neutron-gateways.ts';
import { types as neutronLbaasV1 } from './neutron-lbaas-v1.ts';
import { types as neutronLbaasV2 } from './neutron-lbaas-v2.ts';
import { types as neutronQos } from './neutron-qos.ts';
import { types as neutronSteering } from './neutron-steering.ts';
import { types as neutronVpn } from './neutron-vpn.ts';
import { types as nova } from './nova.ts';
import { types as octavia } from './octavia.ts';
import { types as sahara } from './sahara.ts';
import { types as senlin } from './senlin.ts';
import { types as swift } from './swift.ts';
import { types as trove } from './trove.ts';
import { types as vitrage } from './vitrage.ts';
import { types as zaqar } from './zaqar.ts';
import { types as zun } from './zun.ts';

/** The types that validate but cannot be deployed yet. One that gains a lifecycle moves to its service's folder. */
export const types: readonly ResourceType[] = [
  aodh,
  awsEc2,
  awsServices,
  awsVpc,
  barbican,
  blazar,
  cinder,
  designate,
  glance,
  heat,
  ironic,
  magnum,
  manila,
  mistral,
  monasca,
  neutron,
  neutronFirewall,
  neutronGateways,
  neutronLbaasV1,
  neutronLbaasV2,
  neutronQos,
  neutronSteering,
  neutronVpn,
  nova,
  octavia,
  sahara,
  senlin,
  swift,
  trove,
  vitrage,
  zaqar,
  zun,
].flat();
