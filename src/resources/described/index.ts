import type { ResourceType } from '../kit/index.ts';
import { types as blazar } from './blazar.ts';
import { types as ironic } from './ironic.ts';
import { types as mistral } from './mistral.ts';
import { types as monasca } from './monasca.ts';
import { types as neutronFirewall } from './neutron-firewall.ts';
import { types as neutronGateways } from './neutron-gateways.ts';
import { types as neutronLbaasV1 } from './neutron-lbaas-v1.ts';
import { types as neutronLbaasV2 } from './neutron-lbaas-v2.ts';
import { types as neutronSteering } from './neutron-steering.ts';
import { types as retiredTypes } from './retired-types.ts';
import { types as sahara } from './sahara.ts';
import { types as senlin } from './senlin.ts';
import { types as trove } from './trove.ts';
import { types as vitrage } from './vitrage.ts';
import { types as zaqar } from './zaqar.ts';
import { types as zun } from './zun.ts';

/** The types that validate but cannot be deployed yet. One that gains a lifecycle moves to its service's folder. */
export const types: readonly ResourceType[] = [
  blazar,
  ironic,
  mistral,
  monasca,
  neutronFirewall,
  neutronGateways,
  neutronLbaasV1,
  neutronLbaasV2,
  neutronSteering,
  retiredTypes,
  sahara,
  senlin,
  trove,
  vitrage,
  zaqar,
  zun,
].flat();
