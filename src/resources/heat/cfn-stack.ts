import { EMPTY_DICT, fail } from '../../document/index.ts';
import { secrecyAt } from '../../template/index.ts';
import { defineNested, LATER, p } from '../kit/index.ts';
import { outputAttribute } from './outputs.ts';

const OUTPUT_PREFIX = 'Outputs.';

export const cfnStack = defineNested({
  type: 'AWS::CloudFormation::Stack',
  doc: 'A nested stack, with each output as the attribute Outputs.NAME.',
  properties: {
    TemplateURL: p.string({
      doc: "The template's name among the stack's files. Nothing is downloaded.",
      required: true,
      onChange: 'update',
    }),
    Parameters: p.dict({ onChange: 'update' }),
    TimeoutInMinutes: p.integer({ onChange: 'update' }),
  },
  open: { attributes: true },

  nest({ props: { TemplateURL, Parameters = EMPTY_DICT, TimeoutInMinutes }, secrecy }) {
    if (TemplateURL === LATER) return undefined;
    return {
      template: { kind: 'file', file: TemplateURL },
      parameters: { values: Parameters, secrecy: secrecyAt(secrecy, 'Parameters') },
      timeoutMinutes: TimeoutInMinutes || undefined,
    };
  },
  attribute(stack, name, path) {
    if (name.startsWith(OUTPUT_PREFIX)) return outputAttribute(stack, name.slice(OUTPUT_PREFIX.length), path);
    return fail('unknown-output', `AWS::CloudFormation::Stack has no attribute "${name}".`, {
      hint: `For an output, write "${OUTPUT_PREFIX}${name}".`,
    });
  },
  attributeNames: () => [],
  reference: (_stack, arn) => ({ value: arn, secret: false }),
});
