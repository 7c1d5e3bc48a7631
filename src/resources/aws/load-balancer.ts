import { containsUnknown, fail, toPlain, type Value } from '../../document/index.ts';
import { secrecyAt } from '../../template/index.ts';
import { outputAttribute } from '../heat/outputs.ts';
import { defineNested } from '../kit/index.ts';
import { addressMark, haproxyScript } from './haproxy.ts';
import { type BalancerProps, properties } from './load-balancer-schema.ts';

const SHAPING = ['LbImageId', 'LbFlavor', 'KeyName'];
const DEFAULT_IMAGE = 'Fedora-Cloud-Base-20141203-21.x86_64';

const EMPTY_ATTRIBUTES = [
  'CanonicalHostedZoneName',
  'CanonicalHostedZoneNameID',
  'SourceSecurityGroup.GroupName',
  'SourceSecurityGroup.OwnerAlias',
];

export const loadBalancer = defineNested({
  type: 'AWS::ElasticLoadBalancing::LoadBalancer',
  doc: "A server that runs HAProxy in front of some instances. Its stack's parameters LbImageId, LbFlavor and KeyName shape that server.",
  properties,
  attributes: {
    DNSName: { type: 'string', doc: "Its server's address." },
    ...Object.fromEntries(
      EMPTY_ATTRIBUTES.map((name) => [name, { type: 'string', doc: 'Always empty, as in Heat.' }]),
    ),
  },
  check({ HealthCheck }, report) {
    if (HealthCheck && HealthCheck.Interval < HealthCheck.Timeout) {
      report(['HealthCheck', 'Interval'], '"Interval" must be at least "Timeout".');
    }
  },

  nest({ props, values, secrecy, stackParameters }) {
    const shaping = SHAPING.map((name) => stackParameters?.values.get(name) ?? null);
    if (containsUnknown([values, shaping])) return undefined;
    const isShapedBySecret = SHAPING.some((name) => secrecyAt(stackParameters?.secrecy ?? false, name));
    return {
      template: { kind: 'text', text: JSON.stringify(templateOf(props, shaping)) },
      hasSecretText: secrecy !== false || isShapedBySecret,
    };
  },
  attribute(stack, name, path) {
    if (name === 'DNSName') return outputAttribute(stack, 'address', path);
    if (name === 'show' || EMPTY_ATTRIBUTES.includes(name))
      return { value: name === 'show' ? null : '', secret: false };
    return fail('unknown-attribute', `A load balancer has no attribute "${name}".`);
  },
  attributeNames: () => ['DNSName', ...EMPTY_ATTRIBUTES],
});

function templateOf(props: BalancerProps, shaping: readonly Value[]): object {
  const instances = [...new Set(props.Instances?.map(String))];
  const addresses = instances.map((id, index) => [addressMark(index), addressOf(id)]);
  const [image = DEFAULT_IMAGE, flavor = 'm1.small', key_name] = shaping.map(
    (value) => toPlain(value) ?? undefined,
  );
  const server = {
    ...{ image, flavor, key_name, security_groups: props.SecurityGroups },
    user_data: {
      str_replace: {
        template: haproxyScript(props, instances.length),
        params: Object.fromEntries(addresses),
      },
    },
    user_data_format: 'RAW',
    // A rebuild keeps the server's address, which a replacement would not.
    user_data_update_policy: 'REBUILD',
  };
  return {
    heat_template_version: 'wallaby',
    resources: {
      ...Object.fromEntries(instances.map((id) => [id, { type: 'OS::Nova::Server', external_id: id }])),
      LB_instance: { type: 'OS::Nova::Server', properties: server },
    },
    outputs: { address: { value: addressOf('LB_instance') } },
  };
}

/**
 * The server's IPv4 address, for HAProxy. Nova lists addresses in no fixed order, so those without a colon
 * are sorted first.
 */
function addressOf(server: string): object {
  const expression = "$.data.values().flatten().orderBy($.indexOf(':')).first('')";
  return { yaql: { expression, data: { get_attr: [server, 'networks'] } } };
}
