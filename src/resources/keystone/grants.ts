import { type Cloud, type Route, unlessMissing } from '../../openstack/index.ts';
import {
  type AnyProps,
  defineResource,
  deviations,
  isSet,
  type ObjectType,
  type Props,
  p,
  type Report,
  relationHandlers,
} from '../kit/index.ts';

export const roles = p.listOf(
  p.record({
    role: p.ref('keystone.role', { required: true }),
    project: p.ref('keystone.project'),
    domain: p.ref('keystone.domain'),
  }),
  { onChange: 'update', unordered: true },
);

type Roles = Props<{ roles: typeof roles }>;

export function checkRoles(props: Roles, report: Report): void {
  for (const [index, { project, domain }] of (props.roles ?? []).entries()) {
    if ((isSet(project) && isSet(domain)) || (!project && !domain)) {
      report(['roles', index], 'A role is granted on exactly one of "project" and "domain".');
    }
  }
}

/** Where each of these roles is granted to a user or a group. */
export function grantRoutes(actor: 'user' | 'group', id: string, { roles = [] }: Roles): Route[] {
  return roles.map(({ role, project, domain }) => [
    ...(project ? ['projects', project] : ['domains', String(domain)]),
    ...[`${actor}s`, id, 'roles', role],
  ]);
}

/**
 * Creates and deletes grants or memberships, each of which is a route that exists or does not. Those made
 * outside the stack stay.
 */
export async function setLinks(
  cloud: Cloud,
  wanted: readonly Route[],
  former: readonly Route[],
): Promise<void> {
  const staying = new Set(wanted.map(String));
  for (const route of wanted) await cloud.keystone.put(route, undefined);
  for (const route of former)
    if (!staying.has(String(route))) await unlessMissing(cloud.keystone.delete(route));
}

function defineAssignment(actor: 'user' | 'group', type: string): ObjectType {
  const who = p.ref(`keystone.${actor}`, { required: true, onChange: 'update' });
  const properties: { roles: typeof roles } = { [actor]: who, roles };
  const routesOf = (props: Roles): Route[] => grantRoutes(actor, String((props as AnyProps)[actor]), props);
  return defineResource({
    type,
    doc: `Grants roles to a ${actor} that exists already.`,
    properties,
    check: checkRoles,

    async read({ cloud }, { props }) {
      const answers = await Promise.all(
        routesOf(props).map((route) => unlessMissing(cloud.keystone.get(route).then(() => true))),
      );
      return { missing: answers.filter((found) => !found).length };
    },
    fault: ({ missing }) => (missing > 0 ? `${missing} of its roles are no longer granted` : undefined),
    drift(_context, { props }, { missing }) {
      const count = routesOf(props).length;
      return deviations({ roles: `${count} granted` }, { roles: `${count - missing} granted` });
    },
    ...relationHandlers<Roles>(({ cloud }, props, forms) =>
      setLinks(cloud, props ? routesOf(props) : [], forms.flatMap(routesOf)),
    ),

    planning: {
      claims: (props) =>
        routesOf(props).map((route, index) => ({
          key: `grant ${route.join('/')}`,
          sometimesShared: true,
          release: { roles: props.roles?.toSpliced(index, 1) },
        })),
    },
  });
}

export const userRoleAssignment = defineAssignment('user', 'OS::Keystone::UserRoleAssignment');
export const groupRoleAssignment = defineAssignment('group', 'OS::Keystone::GroupRoleAssignment');
