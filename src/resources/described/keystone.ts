import { custom, describeResource, oneOf, p, type Report, type ResourceType } from '../kit/index.ts';
import { isSet } from './checks.ts';
import { nameAndDescription } from './common.ts';

const roles = p.listOf(
  p.record({
    role: p.string({ required: true, constraints: [custom('keystone.role')] }),
    project: p.string({ constraints: [custom('keystone.project')] }),
    domain: p.string({ constraints: [custom('keystone.domain')] }),
  }),
  { onChange: 'update' },
);

const enabled = p.boolean({ default: true, onChange: 'update' });

const domain = describeResource({
  type: 'OS::Keystone::Domain',
  doc: 'A domain, which holds projects, users and groups.',
  properties: {
    name: p.string({ onChange: 'update' }),
    description: p.string({ onChange: 'update' }),
    enabled,
  },
});

const endpoint = describeResource({
  type: 'OS::Keystone::Endpoint',
  doc: 'One URL of a service in the catalogue.',
  properties: {
    name: p.string({ onChange: 'update' }),
    region: p.ref('keystone.region', { onChange: 'update' }),
    service: p.ref('keystone.service', { required: true, onChange: 'update' }),
    interface: p.string({
      required: true,
      onChange: 'update',
      constraints: [oneOf('public', 'internal', 'admin')],
    }),
    url: p.string({ required: true, onChange: 'update' }),
    enabled,
  },
});

const group = describeResource({
  type: 'OS::Keystone::Group',
  doc: 'A group of users, with its roles.',
  properties: {
    ...nameAndDescription,
    domain: p.ref('keystone.domain', { default: 'default', onChange: 'update' }),
    roles,
  },
  check: checkRoles,
});

const groupRoleAssignment = describeResource({
  type: 'OS::Keystone::GroupRoleAssignment',
  doc: 'Grants roles to a group that exists already.',
  properties: {
    group: p.string({ required: true, onChange: 'update', constraints: [custom('keystone.group')] }),
    roles,
  },
  check: checkRoles,
});

const project = describeResource({
  type: 'OS::Keystone::Project',
  doc: 'A project, which owns cloud objects.',
  properties: {
    ...nameAndDescription,
    domain: p.ref('keystone.domain', { default: 'default', onChange: 'update' }),
    enabled,
    parent: p.ref('keystone.project'),
    tags: p.list({ default: [], onChange: 'update' }),
  },
  attributes: {
    name: { type: 'string' },
    parent_id: { type: 'string' },
    domain_id: { type: 'string' },
    enabled: { type: 'boolean' },
    is_domain: { type: 'boolean' },
  },
});

const region = describeResource({
  type: 'OS::Keystone::Region',
  doc: 'A region of the catalogue.',
  properties: {
    id: p.string(),
    parent_region: p.ref('keystone.region', { onChange: 'update' }),
    description: p.string({ onChange: 'update' }),
    enabled,
  },
});

const role = describeResource({
  type: 'OS::Keystone::Role',
  doc: 'A role that can be granted to users and groups.',
  properties: {
    name: p.string({ onChange: 'update' }),
    domain: p.ref('keystone.domain'),
  },
});

const service = describeResource({
  type: 'OS::Keystone::Service',
  doc: 'A service of the catalogue.',
  properties: {
    name: p.string({ onChange: 'update' }),
    description: p.string({ onChange: 'update' }),
    type: p.string({ required: true, onChange: 'update' }),
    enabled,
  },
});

const user = describeResource({
  type: 'OS::Keystone::User',
  doc: 'A user, with its groups and roles.',
  properties: {
    ...nameAndDescription,
    domain: p.ref('keystone.domain', { default: 'default', onChange: 'update' }),
    enabled,
    email: p.string({ onChange: 'update' }),
    password: p.string({ onChange: 'update', secret: true }),
    default_project: p.ref('keystone.project', { onChange: 'update' }),
    groups: p.listOf(p.ref('keystone.group'), { onChange: 'update' }),
    roles,
  },
  attributes: {
    name: { type: 'string' },
    default_project_id: { type: 'string' },
    domain_id: { type: 'string' },
    enabled: { type: 'boolean' },
    password_expires_at: { type: 'string' },
  },
  check: checkRoles,
});

const userRoleAssignment = describeResource({
  type: 'OS::Keystone::UserRoleAssignment',
  doc: 'Grants roles to a user that exists already.',
  properties: {
    user: p.string({ required: true, onChange: 'update', constraints: [custom('keystone.user')] }),
    roles,
  },
  check: checkRoles,
});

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

function checkRoles(
  props: { roles: readonly Record<'project' | 'domain', string | undefined>[] | undefined },
  report: Report,
): void {
  for (const [index, { project, domain }] of (props.roles ?? []).entries()) {
    if ((isSet(project) && isSet(domain)) || (!project && !domain)) {
      report(['roles', index], 'A role is granted on exactly one of "project" and "domain".');
    }
  }
}
