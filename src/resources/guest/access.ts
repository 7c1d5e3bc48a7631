import { fail } from '../../document/index.ts';
import { type Context, defineResource, oneOf, type Peer, p } from '../kit/index.ts';
import { heatKeyPair } from './transport/heat-credentials.ts';

/** Users and keys exist only in Hearth's state. All that a key can do is read the metadata that its user may. */

export const accessPolicy = defineResource({
  type: 'OS::Heat::AccessPolicy',
  doc: 'The resources whose metadata a user of the stack may read.',
  properties: { AllowedResources: p.list({ required: true }) },

  naming: { reference: (_self, { resourceName }) => resourceName },
});

function findPolicy({ guests }: Context, name: string): Peer | undefined {
  return guests
    .peers()
    .find(({ type, context }) => type === accessPolicy.type && context.resourceName === name);
}

/** The names among a user's policies. A map is a policy in AWS's language, which Heat ignores too. */
function policyNames(policies: unknown): string[] {
  return Array.isArray(policies) ? policies.filter((policy) => typeof policy === 'string') : [];
}

export const user = defineResource({
  type: 'AWS::IAM::User',
  doc: 'An identity for guests, limited by access policies.',
  properties: {
    Path: p.string(),
    Groups: p.list(),
    LoginProfile: p.record({
      Password: p.string({
        secret: true,
        undeployable: 'Hearth makes no Keystone user for it, so nothing could log in.',
      }),
    }),
    Policies: p.list({
      doc: 'Access policies. A resource must be in all of them. With none, any is allowed.',
    }),
  },
  check({ Path, Groups, Policies = [] }, _report, _given, warn) {
    if (Path) warn(['Path'], '"Path" has no effect.');
    if (Groups) warn(['Groups'], '"Groups" has no effect.');
    if (policyNames(Policies).length < Policies.length) {
      warn(['Policies'], "A policy in AWS's language has no effect.", 'Refer to an OS::Heat::AccessPolicy.');
    }
  },
  async finish(context, { props }) {
    const unknown = policyNames(props.Policies).find((name) => !findPolicy(context, name));
    if (unknown !== undefined)
      fail('not-found', `"${unknown}" is not an OS::Heat::AccessPolicy of this stack.`);
  },

  naming: { reference: (_self, context) => context.physicalName() },
});

function findUser({ guests }: Context, name: string): Peer | undefined {
  return guests.peers().find(({ type, context }) => type === user.type && context.physicalName() === name);
}

export const accessKey = defineResource({
  type: 'AWS::IAM::AccessKey',
  doc: 'EC2-style credentials for a user of the stack.',
  properties: {
    Serial: p.integer({ unimplemented: true }),
    UserName: p.string({ required: true }),
    Status: p.string({ constraints: [oneOf('Active', 'Inactive')], unimplemented: true }),
  },
  read: async () => ({}),
  attributes: {
    UserName: { type: 'string', stored: ({ props }) => props.UserName },
    SecretAccessKey: {
      type: 'string',
      secret: true,
      live: (_live, { guests }) => guests.notes.heatCredential?.secretKey ?? guests.credentials.secretKey,
    },
  },
  async finish(context, { props }) {
    if (!findUser(context, props.UserName)) {
      fail('not-found', `"${props.UserName}" is not an AWS::IAM::User of this stack.`);
    }
  },

  naming: {
    reference: (_self, { guests }) => guests.notes.heatCredential?.id ?? guests.credentials.accessKey,
  },
  adoption: {
    adopt: () => ({ heatDependency: "Its guests use it at Heat's address." }),
    credential: ({ id }, { attributes }) => heatKeyPair(id, attributes.SecretAccessKey),
  },
  guest: {
    channels: () => [{ channel: 'listener', optional: true }],
    mayRead(context, { props }, resource) {
      const owner = findUser(context, props.UserName);
      const allows = (name: string): boolean => {
        const allowed = findPolicy(context, name)?.props.AllowedResources;
        return Array.isArray(allowed) && allowed.includes(resource);
      };
      return owner !== undefined && policyNames(owner.props.Policies).every(allows);
    },
  },
});
