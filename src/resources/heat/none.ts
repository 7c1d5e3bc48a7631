import { defineResource } from '../kit/index.ts';

export const none = defineResource({
  type: 'OS::Heat::None',
  doc: 'Does nothing: it takes any properties, and every attribute is null. Map a type to it to turn that type off.',
  properties: {},
  open: { properties: true, attributes: true },
  anyAttribute: () => null,
});
