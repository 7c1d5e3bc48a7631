import { defineNested, TEMPLATE_TYPE } from '../kit/index.ts';
import { memberAttribute, namesMember } from './members.ts';
import { optionalOutput, outputAttribute } from './outputs.ts';

/** The type of every resource that a template file defines. The planner puts in the file. */
export const templateResource = defineNested({
  type: TEMPLATE_TYPE,
  doc: "A template used as a type: properties are the template's parameters, and attributes its outputs.",
  properties: {},
  open: { properties: true, attributes: true },

  nest: ({ values }) => ({ template: { kind: 'members', members: [] }, parameters: values }),
  attribute: (stack, name, path) =>
    namesMember(name) ? memberAttribute(stack, name, path) : outputAttribute(stack, name, path),
  attributeNames: (stack) => stack.outputNames.filter((name) => name !== 'show'),
  reference: (stack, arn) => optionalOutput(stack, 'OS::stack_id') ?? { value: arn, secret: false },
});
