import {
  type Collection,
  defineResource,
  fieldAttributes,
  type Handlers,
  type OpenObject,
  oneOf,
  type Props,
  p,
  restHandlers,
} from '../../kit/index.ts';
import { common } from '../common.ts';
import { connectionsWith, ikePolicies, ipsecPolicies } from './api.ts';

const DEFAULT_LIFETIME = { units: 'seconds', value: 3600 };

const lifetime = {
  units: p.string({ default: DEFAULT_LIFETIME.units, constraints: [oneOf('seconds', 'kilobytes')] }),
  value: p.integer({ default: DEFAULT_LIFETIME.value }),
};

const ikeProperties = {
  name: common.name,
  description: common.description,
  auth_algorithm: p.string({
    default: 'sha1',
    onChange: 'update',
    constraints: [oneOf('sha1', 'sha256', 'sha384', 'sha512')],
  }),
  encryption_algorithm: p.string({
    default: 'aes-128',
    onChange: 'update',
    constraints: [oneOf('3des', 'aes-128', 'aes-192', 'aes-256')],
  }),
  phase1_negotiation_mode: p.string({ default: 'main', constraints: [oneOf('main')] }),
  lifetime: p.record(lifetime, { onChange: 'update', doc: 'How long a key lasts.' }),
  pfs: p.string({
    default: 'group5',
    onChange: 'update',
    constraints: [oneOf('group2', 'group5', 'group14')],
  }),
  ike_version: p.string({ default: 'v1', onChange: 'update', constraints: [oneOf('v1', 'v2')] }),
};

type IkeProps = Props<typeof ikeProperties>;

export const ikePolicy = defineResource({
  type: 'OS::Neutron::IKEPolicy',
  doc: 'How the two ends of a VPN agree on keys.',
  properties: ikeProperties,

  ...policyHandlers<IkeProps>(ikePolicies),
  attributes: fieldAttributes<IkeProps>({
    auth_algorithm: ['string', 'Its hash algorithm.', ['auth_algorithm']],
    description: ['string', 'Its description.', ['description']],
    encryption_algorithm: ['string', 'Its cipher.', ['encryption_algorithm']],
    ike_version: ['string', 'Its version of IKE.', ['ike_version']],
    lifetime: ['map', 'How long a key lasts.', ['lifetime']],
    name: ['string', 'Its name.', ['name']],
    pfs: ['string', 'Its Diffie-Hellman group.', ['pfs']],
    phase1_negotiation_mode: ['string', 'Its mode of negotiation.', []],
    tenant_id: ['string', 'The id of its project.', []],
  }),
});

const ipsecProperties = {
  name: common.name,
  description: common.description,
  transform_protocol: p.string({ default: 'esp', constraints: [oneOf('esp', 'ah', 'ah-esp')] }),
  encapsulation_mode: p.string({ default: 'tunnel', constraints: [oneOf('tunnel', 'transport')] }),
  auth_algorithm: p.string({ default: 'sha1', constraints: [oneOf('sha1')] }),
  encryption_algorithm: p.string({
    default: 'aes-128',
    constraints: [oneOf('3des', 'aes-128', 'aes-192', 'aes-256')],
  }),
  lifetime: p.record(lifetime, { doc: 'How long a key lasts.' }),
  pfs: p.string({ default: 'group5', constraints: [oneOf('group2', 'group5', 'group14')] }),
};

type IpsecProps = Props<typeof ipsecProperties>;

export const ipsecPolicy = defineResource({
  type: 'OS::Neutron::IPsecPolicy',
  doc: "How a VPN's traffic is encrypted.",
  properties: ipsecProperties,

  ...policyHandlers<IpsecProps>(ipsecPolicies),
  attributes: fieldAttributes<IpsecProps>({
    auth_algorithm: ['string', 'Its hash algorithm.', []],
    description: ['string', 'Its description.', ['description']],
    encapsulation_mode: ['string', 'Its encapsulation.', []],
    encryption_algorithm: ['string', 'Its cipher.', []],
    lifetime: ['map', 'How long a key lasts.', []],
    name: ['string', 'Its name.', ['name']],
    pfs: ['string', 'Its Diffie-Hellman group.', []],
    tenant_id: ['string', 'The id of its project.', []],
    transform_protocol: ['string', 'Its protocol.', []],
  }),
});

function policyHandlers<P extends IkeProps | IpsecProps>(
  policies: Collection<OpenObject>,
): Handlers<P, OpenObject, undefined> {
  const usedAs = `${policies.singular}_id`;
  return {
    ...restHandlers<P, OpenObject>(policies, {
      fields: (props, context) => ({ ...props, name: props.name ?? context.physicalName() }),
      key: ['name'],
      defaults: { description: '', lifetime: DEFAULT_LIFETIME },
    }),
    async read({ cloud }, { id }) {
      const policy = await policies.read(cloud, id);
      return policy && { ...policy, in_use: (await connectionsWith(cloud, { [usedAs]: id })).length > 0 };
    },
    planning: {
      changeExceptions: 'While a connection uses the policy, any change replaces it.',
      judge: (_key, _before, _after, live) =>
        live?.in_use
          ? { effect: 'replace', note: 'Neutron does not update a policy that a connection uses' }
          : undefined,
    },
    deletion: {
      heldByDependents: true,
      blockers: ({ cloud }, { id }) => connectionsWith(cloud, { [usedAs]: id }),
    },
  };
}
