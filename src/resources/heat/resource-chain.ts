import { containsUnknown, EMPTY_DICT } from '../../document/index.ts';
import { secrecyAt, secrecyOfParts } from '../../template/index.ts';
import { defineNested, p } from '../kit/index.ts';
import { groupAttribute } from './members.ts';

export const resourceChain = defineNested({
  type: 'OS::Heat::ResourceChain',
  group: { passesOn: ['resource_properties'] },
  doc: 'One resource of each listed type, all with the same properties, made one after another.',
  properties: {
    resources: p.list({ doc: 'Type names or template files.', required: true, onChange: 'update' }),
    concurrent: p.boolean({ doc: 'Whether they are made side by side instead.', default: false }),
    resource_properties: p.dict(),
  },
  attributes: { refs: { type: 'list' }, attributes: { type: 'map' } },
  open: { attributes: true },

  check({ resources }, report) {
    for (const [index, type] of resources.entries()) {
      if (typeof type !== 'string') {
        report(['resources', index], 'Each of "resources" must be the name of a type.');
      }
    }
  },

  nest({ props, values, secrecy }) {
    if (containsUnknown(values.get('resources'))) return undefined;
    const members = props.resources.map((type, index) => ({
      name: String(index),
      type: String(type),
      properties: props.resource_properties ?? EMPTY_DICT,
      secrecy: secrecyOfParts([['properties', secrecyAt(secrecy, 'resource_properties')]]),
      dependsOn: props.concurrent || index === 0 ? [] : [String(index - 1)],
    }));
    return { template: { kind: 'members', members } };
  },
  attribute: groupAttribute,
  attributeNames: () => ['refs'],
});
