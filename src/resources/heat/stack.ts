import { didYouMean, fail } from '../../document/index.ts';
import { defineNested, followPath, LATER, p } from '../kit/index.ts';
import { mapOver } from './members.ts';
import { optionalOutput } from './outputs.ts';

const ATTRIBUTES = ['stack_name', 'outputs'];
const NOTHING = { value: null, secret: false };
const remote = { undeployable: 'A stack in another region or cloud needs a run of its own there.' };

export const stack = defineNested({
  type: 'OS::Heat::Stack',
  doc: 'A nested stack whose template is given as text.',
  properties: {
    template: p.string({ required: true, onChange: 'update' }),
    parameters: p.dict({ default: {}, onChange: 'update' }),
    timeout: p.integer({ doc: 'In minutes.', onChange: 'update' }),
    context: p.record(
      {
        region_name: p.string(remote),
        credential_secret_id: p.string({ ...remote, onChange: 'update' }),
        ca_cert: p.string({ ...remote, onChange: 'update' }),
        insecure: p.boolean({ ...remote, default: false, onChange: 'update' }),
      },
      { onChange: 'update' },
    ),
  },
  attributes: { stack_name: { type: 'string' }, outputs: { type: 'map' } },

  nest({ props: { template, parameters, timeout } }) {
    if (template === LATER) return undefined;
    return { template: { kind: 'text', text: template }, parameters, timeoutMinutes: timeout || undefined };
  },
  attribute(stack, name, path) {
    if (name === 'show') return NOTHING;
    if (name === 'stack_name') return { value: followPath(stack.identity.name, path), secret: false };
    if (name !== 'outputs') {
      fail('unknown-attribute', `OS::Heat::Stack has no attribute "${name}".`, {
        hint: didYouMean(name, ATTRIBUTES) ?? `For an output, write "outputs, ${name}".`,
      });
    }
    // One secret output must not make the others secret.
    const wanted = stack.outputNames.filter((output) => path.length === 0 || output === path[0]);
    const { value, secret } = mapOver(wanted, (output) => optionalOutput(stack, output) ?? NOTHING);
    return { value: followPath(value, path), secret };
  },
  attributeNames: () => ATTRIBUTES,
});
