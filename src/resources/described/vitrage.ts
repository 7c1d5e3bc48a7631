import { describeResource, p, type ResourceType } from '../kit/index.ts';

const template = describeResource({
  type: 'OS::Vitrage::Template',
  doc: 'Rules by which Vitrage finds root causes and acts on them.',
  properties: {
    template_file: p.string({ required: true }),
    template_params: p.map({ required: true }),
  },
});

export const types: readonly ResourceType[] = [template];
