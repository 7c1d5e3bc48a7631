import { defineResource, oneOf, type Props, p } from '../kit/index.ts';
import { common, keystoneHandlers, LONGEST_NAME, naming } from './objects.ts';

const regionProperties = {
  id: p.string({ doc: 'Generated if absent.' }),
  parent_region: p.ref('keystone.region', { onChange: 'update' }),
  description: common.description,
  enabled: common.enabled,
};

export const region = defineResource({
  type: 'OS::Keystone::Region',
  doc: 'A region of the catalogue.',
  properties: regionProperties,
  ...keystoneHandlers<Props<typeof regionProperties>>('region', {
    fields: ({ parent_region, description = '', enabled }) => ({
      parent_region_id: parent_region ?? null,
      description,
      enabled,
    }),
    fixed: ({ id }, context) => ({ id: id ?? context.physicalName(LONGEST_NAME) }),
    key: ['id'],
  }),

  naming: { provides: { kind: 'keystone.region', name: ({ id }) => id, nameIsId: true } },
  planning: { claims: ({ id }) => (id ? [{ key: `region "${id}"` }] : []) },
  deletion: { heldByDependents: true },
});

const serviceProperties = { ...common, type: p.string({ required: true, onChange: 'update' }) };

export const service = defineResource({
  type: 'OS::Keystone::Service',
  doc: 'A service of the catalogue.',
  properties: serviceProperties,
  ...keystoneHandlers<Props<typeof serviceProperties>>('service', {
    fields: (props, context) => ({ ...naming(props, context), type: props.type, enabled: props.enabled }),
    key: ['name', 'type'],
  }),

  naming: { provides: { kind: 'keystone.service', name: ({ name }) => name } },
  deletion: { heldByDependents: true },
});

const endpointProperties = {
  name: common.name,
  region: p.ref('keystone.region', { onChange: 'update' }),
  service: p.ref('keystone.service', { required: true, onChange: 'update' }),
  interface: p.string({
    required: true,
    onChange: 'update',
    constraints: [oneOf('public', 'internal', 'admin')],
  }),
  url: p.string({ required: true, onChange: 'update' }),
  enabled: common.enabled,
};

export const endpoint = defineResource({
  type: 'OS::Keystone::Endpoint',
  doc: 'One URL of a service in the catalogue.',
  properties: endpointProperties,
  ...keystoneHandlers<Props<typeof endpointProperties>>('endpoint', {
    fields: ({ name, region, service, ...rest }, context) => ({
      ...rest,
      name: name ?? context.physicalName(LONGEST_NAME),
      region_id: region ?? null,
      service_id: service,
    }),
    key: ['service_id', 'interface', 'url'],
  }),

  deletion: { deletedWith: ({ service }) => [service] },
});
