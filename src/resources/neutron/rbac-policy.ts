import { Failure } from '../../document/index.ts';
import type { Cloud } from '../../openstack/index.ts';
import {
  Collection,
  defineResource,
  isSet,
  lookUp,
  type OpenObject,
  oneOf,
  type Props,
  p,
  restHandlers,
} from '../kit/index.ts';
import { sharingCapture } from './capture/networks.ts';
import { common } from './common.ts';

const policies = new Collection<OpenObject>('network', ['rbac-policies'], 'rbac_policy', 'rbac_policies');

const properties = {
  object_type: p.string({
    required: true,
    constraints: [oneOf('network', 'qos_policy', 'security_group', 'address_scope', 'subnetpool')],
  }),
  target_tenant: p.string({ required: true, onChange: 'update', doc: 'The id of a project, or * for all.' }),
  action: p.string({ required: true, constraints: [oneOf('access_as_shared', 'access_as_external')] }),
  object_id: p.string({ required: true, doc: 'The id or the name of what is shared.' }),
  tenant_id: common.tenant_id,
};

type PolicyProps = Props<typeof properties>;

const handlers = restHandlers<PolicyProps, OpenObject>(policies, {
  fields: (props) => props,
  key: ['object_id', 'action', 'target_tenant'],
  // The property may be a name, and Neutron never changes the field.
  shows: () => ({ object_id: undefined }),
});

/** Looks up the shared object's id. The schema cannot, because the object's kind depends on another property. */
async function withId(cloud: Cloud, props: PolicyProps): Promise<PolicyProps> {
  return { ...props, object_id: await lookUp(cloud, `neutron.${props.object_type}`, props.object_id) };
}

export const rbacPolicy = defineResource({
  type: 'OS::Neutron::RBACPolicy',
  doc: 'Shares one Neutron object with another project.',
  properties,

  ...handlers,
  create: async (context, props) => handlers.create(context, await withId(context.cloud, props), undefined),
  async find(context, props) {
    const resolved = await withId(context.cloud, props).catch((error: unknown) => {
      if (error instanceof Failure && error.diagnostics[0]?.code === 'not-found') return undefined;
      throw error;
    });
    return resolved ? handlers.find(context, resolved) : [];
  },

  check({ object_type, action }, report) {
    if (action === 'access_as_external' && isSet(object_type) && object_type !== 'network') {
      report(['action'], 'Only a network can be shared with "access_as_external".');
    }
  },

  planning: {
    claims: ({ object_id, action, target_tenant }) => [
      { key: `${action} to ${object_id} for ${target_tenant}` },
    ],
  },
  deletion: { deletedWith: ({ object_id }) => [object_id] },
  capture: {
    ...sharingCapture,
    list: ({ cloud }) => policies.list(cloud, { project_id: cloud.identity.projectId }),
  },
});
