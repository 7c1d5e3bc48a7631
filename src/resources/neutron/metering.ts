import {
  Collection,
  defineResource,
  fieldAttributes,
  type OpenObject,
  oneOf,
  type Props,
  p,
  restHandlers,
} from '../kit/index.ts';
import { canonicalAddress } from './addresses.ts';

const labels = new Collection<OpenObject>('network', ['metering', 'metering-labels'], 'metering_label');
const rules = new Collection<OpenObject>(
  'network',
  ['metering', 'metering-label-rules'],
  'metering_label_rule',
);

const labelProperties = {
  name: p.string({ doc: 'Generated if absent.' }),
  description: p.string({ doc: 'What it is for.' }),
  shared: p.boolean({ default: false, doc: "Whether it counts on every project's routers." }),
};

type LabelProps = Props<typeof labelProperties>;

export const meteringLabel = defineResource({
  type: 'OS::Neutron::MeteringLabel',
  doc: "A counter of routers' traffic. By default, Neutron keeps it for administrators.",
  properties: labelProperties,

  // A label's description can never change, so it cannot hold the token for a while.
  ...restHandlers<LabelProps, OpenObject>(labels, {
    fields: ({ name, ...rest }, context) => ({ ...rest, name: name ?? context.physicalName() }),
    key: ['name'],
  }),
  attributes: fieldAttributes<LabelProps>({
    name: ['string', 'Its name.'],
    description: ['string', 'Its description.'],
    shared: ['string', 'Whether it is shared.'],
  }),
});

const ruleProperties = {
  metering_label_id: p.string({ required: true }),
  remote_ip_prefix: p.string({
    required: true,
    canonical: canonicalAddress,
    doc: 'The addresses at the other end.',
  }),
  direction: p.string({ default: 'ingress', constraints: [oneOf('ingress', 'egress')] }),
  excluded: p.boolean({ default: false, doc: 'Whether this traffic is left out of the count.' }),
};

type RuleProps = Props<typeof ruleProperties>;

export const meteringRule = defineResource({
  type: 'OS::Neutron::MeteringRule',
  doc: 'Says which traffic a metering label counts.',
  properties: ruleProperties,

  ...restHandlers<RuleProps, OpenObject>(rules, {
    fields: (props) => props,
    key: ['metering_label_id', 'direction'],
  }),
  attributes: fieldAttributes<RuleProps>({
    direction: ['string', 'Its direction.'],
    excluded: ['string', 'Whether it leaves traffic out.'],
    metering_label_id: ['string', 'The id of its label.'],
    remote_ip_prefix: ['string', 'Its addresses.'],
  }),

  deletion: { deletedWith: ({ metering_label_id }) => [metering_label_id] },
});
