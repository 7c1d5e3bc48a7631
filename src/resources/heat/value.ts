import { Verbatim } from '../../document/index.ts';
import { defineResource, misfit, oneOf, p } from '../kit/index.ts';

const TYPES = {
  string: 'string',
  number: 'number',
  comma_delimited_list: 'list',
  json: 'map',
  boolean: 'boolean',
} as const;

export const value = defineResource({
  type: 'OS::Heat::Value',
  doc: 'A value with a name, for use in several places of a template.',
  properties: {
    value: p.any({ required: true, onChange: 'update' }),
    type: p.string({
      doc: 'The value is checked against this type, and not converted to it.',
      onChange: 'update',
      constraints: [oneOf(...Object.keys(TYPES))],
    }),
  },
  attributes: {
    value: { changesWith: ['value'], echoes: 'value', stored: ({ props }) => new Verbatim(props.value) },
  },

  check({ value, type }, report) {
    const expected = TYPES[type as keyof typeof TYPES];
    if (!expected) return;
    const fault = misfit(expected, value);
    if (fault) report(['value'], `With type ${type}, "value" ${fault}.`);
  },

  naming: { reference: (_self, context) => context.physicalName() },
});
