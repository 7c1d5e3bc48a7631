import { dict, didYouMean, fail } from '../../document/index.ts';
import { mergeSecrecy, secrecyAt, secrecyOfParts } from '../../template/index.ts';
import { defineNested, followPath, LATER, p, partAt } from '../kit/index.ts';
import { mapOver } from './members.ts';
import { optionalOutput } from './outputs.ts';
import { remoteStack } from './remote-stack.ts';

const ATTRIBUTES = ['stack_name', 'outputs'];
const NOTHING = { value: null, secret: false };
const ownTls = {
  onChange: 'update',
  undeployable: "Another cloud is reached with this login's own TLS settings.",
} as const;

/** The name of the one member that stands for a stack in another region or cloud. */
const REMOTE = 'remote';

interface Placement {
  readonly isRemote: true;
}

const properties = {
  template: p.string({ required: true, onChange: 'update' }),
  parameters: p.dict({ default: {}, onChange: 'update' }),
  timeout: p.integer({ doc: 'In minutes.', onChange: 'update' }),
  context: p.record(
    {
      region_name: p.string(),
      credential_secret_id: p.string({ onChange: 'update', doc: 'A Barbican secret with another login.' }),
      ca_cert: p.string(ownTls),
      insecure: p.boolean({ ...ownTls, default: false }),
    },
    { onChange: 'update' },
  ),
};

export const stack = defineNested<typeof properties, Placement>({
  type: 'OS::Heat::Stack',
  doc: 'A stack whose template is given as text: nested here, or run by another region or login.',
  properties,
  attributes: { stack_name: { type: 'string' }, outputs: { type: 'map' } },

  nest({ props: { template, parameters, timeout, context }, values, secrecy, regions }) {
    const { region_name: region, credential_secret_id: secretId } = context ?? {};
    if ([template, region, secretId].includes(LATER)) return undefined;
    const isHere = !secretId && (!region || region === regions?.own);
    if (!regions || isHere) {
      return {
        template: { kind: 'text', text: template },
        hasSecretText: secrecyAt(secrecy, 'template') !== false,
        parameters: { values: parameters, secrecy: secrecyAt(secrecy, 'parameters') },
        timeoutMinutes: timeout || undefined,
      };
    }
    if (region && !secretId && !regions.orchestrated.includes(region)) {
      fail('unknown-region', `The cloud has no orchestration service in the region "${region}".`, {
        hint: didYouMean(region, regions.orchestrated),
      });
    }
    const place = dict({ region: region || null, credential_secret_id: secretId || null });
    const properties = new Map([...place, ...[...values].filter(([key]) => key !== 'context')]);
    const ofPlace = secrecyOfParts([
      ['region', secrecyAt(secrecy, 'context', 'region_name')],
      ['credential_secret_id', secrecyAt(secrecy, 'context', 'credential_secret_id')],
    ]);
    const ofMember = secrecyOfParts([['properties', mergeSecrecy(secrecy, ofPlace)]]);
    const members = [{ name: REMOTE, type: remoteStack.type, properties, secrecy: ofMember }];
    return { template: { kind: 'members', members }, data: { isRemote: true } };
  },
  facts: ({ context }) => (context?.region_name ? { region: context.region_name } : undefined),
  reference: (stack, _arn, placement) => placement && stack.reference(REMOTE),
  attribute(stack, name, path, placement) {
    if (placement) return stack.attribute(REMOTE, name, path);
    if (name === 'show') return NOTHING;
    if (name === 'stack_name') return { value: followPath(stack.identity.name, path), secret: false };
    if (name !== 'outputs') {
      fail('unknown-attribute', `OS::Heat::Stack has no attribute "${name}".`, {
        hint: didYouMean(name, ATTRIBUTES) ?? `For an output, write "outputs, ${name}".`,
      });
    }
    const wanted = stack.outputNames.filter((output) => path.length === 0 || output === path[0]);
    const outputs = mapOver(wanted, (output) => optionalOutput(stack, output) ?? NOTHING);
    return partAt(outputs, path);
  },
  attributeNames: () => ATTRIBUTES,
});
