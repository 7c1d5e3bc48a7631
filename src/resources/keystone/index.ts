import type { ResourceType } from '../kit/index.ts';
import { endpoint, region, service } from './catalog.ts';
import { groupRoleAssignment, userRoleAssignment } from './grants.ts';
import { domain, group, project, role, user } from './identity.ts';

export const types: readonly ResourceType[] = [
  domain,
  endpoint,
  group,
  groupRoleAssignment,
  project,
  region,
  role,
  service,
  user,
  userRoleAssignment,
];
