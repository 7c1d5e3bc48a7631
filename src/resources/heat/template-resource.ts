import { Failure, type Value } from '../../document/index.ts';
import { TEMPLATE_TYPE } from '../../state/index.ts';
import type { Evaluated } from '../../template/index.ts';
import { defineNested, type NestedView } from '../kit/index.ts';
import { memberAttribute, namesMember } from './members.ts';
import { optionalOutput, outputAttribute } from './outputs.ts';

/** The type of every resource that a template file defines. The planner puts in the file. */
export const templateResource = defineNested({
  type: TEMPLATE_TYPE,
  doc: "A template used as a type: properties are the template's parameters, and attributes its outputs.",
  properties: {},
  open: { properties: true, attributes: true },

  nest: ({ values, secrecy }) => ({
    template: { kind: 'members', members: [] },
    parameters: { values, secrecy },
  }),
  attribute: (stack, name, path) =>
    namesMember(name) ? innerAttribute(stack, name, path) : outputAttribute(stack, name, path),
  attributeNames: (stack) => stack.outputNames.filter((name) => name !== 'show'),
  reference: (stack, arn) => optionalOutput(stack, 'OS::stack_id') ?? { value: arn, secret: false },
});

/** `unknown-attribute` refuses a stack, but Heat lets an output that reaches into a template fail alone. */
function innerAttribute(stack: NestedView, name: string, path: readonly Value[]): Evaluated {
  try {
    return memberAttribute(stack, name, path);
  } catch (error) {
    if (!(error instanceof Failure)) throw error;
    throw new Failure(
      error.diagnostics.map((one) =>
        one.code === 'unknown-attribute' ? { ...one, code: 'unknown-member' } : one,
      ),
    );
  }
}
