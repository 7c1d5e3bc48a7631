import { fail } from '../../document/index.ts';
import { type Cloud, CloudError, type RequestOptions, unlessMissing } from '../../openstack/index.ts';
import type { User } from '../../state/index.ts';
import { type Context, defineResource, length, type Obstacle, oneOf, type Props, p } from '../kit/index.ts';
import { generateSshKey } from './ssh-key.ts';

/** The microversion from which a name may have "." and "@". */
const WIDER_NAMES = '2.92';

const properties = {
  name: p.string({
    required: true,
    constraints: [length(1, 255)],
    doc: 'What servers call the key in `key_name`. A user has one key of each name.',
  }),
  save_private_key: p.boolean({
    default: false,
    doc: 'Keep the private half of a generated key, for the `private_key` attribute.',
  }),
  public_key: p.string({ doc: 'The key to import. Without it, an RSA key is generated locally.' }),
  type: p.string({ constraints: [oneOf('ssh', 'x509')], doc: 'The kind of key; `ssh` if absent.' }),
  user: p.ref('keystone.user', {
    doc: 'Whose key it is, if not your own. Only administrators may name another user.',
  }),
};

type KeyPairProps = Props<typeof properties>;

interface KeyPair {
  readonly name: string;
  readonly public_key?: string;
}

export const keyPair = defineResource({
  type: 'OS::Nova::KeyPair',
  doc: 'A public key that Nova hands to new servers, so that its owner can log in.',
  properties,

  async prepare(_context, props) {
    if (props.public_key) return { publicKey: props.public_key, privateKey: '' };
    const { publicKey, privateKey } = await generateSshKey();
    return { publicKey, privateKey: props.save_private_key ? privateKey : '' };
  },

  async read(context, { id, props }) {
    const { live, hiddenBy } = await lookFor(context, id, props);
    // A key pair that this login cannot see is assumed to be unchanged.
    return hiddenBy ? { name: id } : live;
  },

  attributes: {
    public_key: { type: 'string', doc: 'The public key.', stored: ({ data }) => data.publicKey },
    private_key: {
      type: 'string',
      secret: true,
      doc: 'The private key if it was generated with `save_private_key`, and otherwise empty.',
      stored: ({ data }) => data.privateKey,
    },
  },

  async create({ cloud }, { name, type, user }, { publicKey }) {
    const keypair = { name, public_key: publicKey, type, user_id: user };
    const microversion = /[.@]/.test(name) ? WIDER_NAMES : microversionFor(user);
    await cloud.compute.post(['os-keypairs'], { keypair }, { microversion });
    return name;
  },

  async find(context, props) {
    const { live, hiddenBy } = await lookFor(context, props.name, props);
    if (hiddenBy) refuseHidden(hiddenBy);
    return live ? [props.name] : [];
  },
  naturalKey: (_context, props) => label(props),

  async delete(context, { id, props, data }) {
    const { live, hiddenBy, otherOwner } = await lookFor(context, id, props);
    if (hiddenBy) refuseHidden(hiddenBy);
    // The name is the id, so by now it may belong to a key that someone else has imported.
    if (!hasPublicKey(live, data.publicKey)) return;
    await unlessMissing(context.cloud.compute.delete(['os-keypairs', id], ownedBy(otherOwner?.id)));
  },

  undeployable({ type, public_key }) {
    if (type !== 'x509' || public_key) return undefined;
    return { key: 'type', reason: 'Hearth generates only SSH keys. Give the certificate as "public_key".' };
  },

  naming: { provides: { kind: 'nova.keypair', name: ({ name }) => name, nameIsId: true } },
  planning: {
    async whyUnusable(context, { id, props, data }) {
      const owner = await otherOwnerOf(context, props);
      if (!owner || hasPublicKey(await fetchKeyPair(context.cloud, id), data.publicKey)) return undefined;
      return {
        reason: `it belongs to the user "${owner.name}", and Nova gives a server only your own key pairs`,
        hint: `Have "${owner.name}" run the command, or first import the same public key as your own key pair "${id}".`,
      };
    },
    claims: (props) => [{ key: label(props) }],
  },
  deletion: {
    async whyUndeletable(context, { id, props }) {
      const { hiddenBy } = await lookFor(context, id, props);
      return hiddenBy && ownedByAnother(hiddenBy);
    },
  },
  secrets: {
    generatesSecret: (props) => !props.public_key,
    savedSecret: ({ data }) => (data?.privateKey ? 'its saved private key' : undefined),
  },
  adoption: {
    adopt: (_context, _self, { attributes: { public_key, private_key } }) => ({
      data: { publicKey: public_key ?? '', privateKey: private_key ?? '' },
    }),
  },
  capture: {
    async list({ cloud }) {
      const listed = await cloud.compute.list<{ keypair: KeyPair }>(
        ['os-keypairs'],
        'keypairs',
        ownedBy(undefined),
      );
      return listed.map(({ keypair }) => ({ ...keypair, id: keypair.name }));
    },
    usual: { type: 'ssh' },
    // A key pair is its user's, in every project.
    sketch: () => ({ isShared: true, properties: { user: undefined } }),
  },
});

/** The result of looking for a key pair. Nova keeps key pairs by user, not by project. */
interface KeyPairLookup {
  readonly live?: KeyPair | undefined;
  readonly otherOwner?: User | undefined;
  /** The owner, if this login may not see their key pairs. The key pair may then be there or not. */
  readonly hiddenBy?: User | undefined;
}

async function lookFor(context: Context, name: string, props: KeyPairProps): Promise<KeyPairLookup> {
  const otherOwner = await otherOwnerOf(context, props);
  if (otherOwner && !otherOwner.id) return { hiddenBy: otherOwner };
  try {
    return { live: await fetchKeyPair(context.cloud, name, otherOwner?.id), otherOwner };
  } catch (error) {
    if (otherOwner && error instanceof CloudError && error.facts.status === 403)
      return { hiddenBy: otherOwner };
    throw error;
  }
}

/** The key pair's owner, unless that is the user who is logged in. */
async function otherOwnerOf(context: Context, { user }: KeyPairProps): Promise<User | undefined> {
  const { userId, userName } = context.cloud.identity;
  const owner = user ? { id: user, name: user } : await context.creator();
  const isOwn = owner?.id ? owner.id === userId : owner?.name === userName;
  return isOwn ? undefined : owner;
}

function ownedByAnother({ name }: User): Obstacle {
  return {
    reason: `it belongs to the user "${name}", whose key pairs you cannot see`,
    hint: `Have "${name}" or an administrator run the command.`,
  };
}

function refuseHidden(owner: User): never {
  const { reason, hint } = ownedByAnother(owner);
  return fail('not-visible', `The key pair is out of reach: ${reason}.`, { hint });
}

function hasPublicKey(live: KeyPair | undefined, publicKey: string): boolean {
  return live?.public_key?.trim() === publicKey.trim();
}

async function fetchKeyPair(cloud: Cloud, name: string, user?: string): Promise<KeyPair | undefined> {
  const request = cloud.compute.get<{ keypair: KeyPair }>(['os-keypairs', name], ownedBy(user));
  return (await unlessMissing(request))?.keypair;
}

function ownedBy(user: string | undefined): RequestOptions {
  return { microversion: microversionFor(user), query: { user_id: user } };
}

function microversionFor(user: string | undefined): string {
  return user ? '2.10' : '2.2';
}

function label({ name, user }: KeyPairProps): string {
  return user ? `key pair ${name} of user ${user}` : `key pair ${name}`;
}
