import { types as aodh } from './aodh/index.ts';
import { types as aws } from './aws/index.ts';
import { types as barbican } from './barbican/index.ts';
import { types as described } from './described/index.ts';
import { types as designate } from './designate/index.ts';
import { types as glance } from './glance/index.ts';
import { types as keystone } from './keystone/index.ts';
import type { ResourceType } from './kit/index.ts';
import { types as octavia } from './octavia/index.ts';
import { types as scaling } from './scaling/index.ts';
import { types as swift } from './swift/index.ts';

/** Most templates have none of these, so the built program defines them only when one is asked for. */
export const rarerTypes: readonly ResourceType[] = [
  aodh,
  aws,
  barbican,
  described,
  designate,
  glance,
  keystone,
  octavia,
  scaling,
  swift,
].flat();
