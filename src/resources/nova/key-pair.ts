import { type Cloud, type RequestOptions, unlessMissing } from '../../openstack/index.ts';
import { defineResource, length, oneOf, type Props, p } from '../kit/index.ts';
import { generateSshKey } from './ssh-key.ts';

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
  readonly public_key: string;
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

  generatesSecret: (props) => !props.public_key,

  read: ({ cloud }, { props }) => fetchKeyPair(cloud, props),

  attributes: {
    public_key: { type: 'string', doc: 'The public key.', stored: ({ data }) => data.publicKey },
    private_key: {
      type: 'string',
      secret: true,
      doc: 'The private key if it was generated with `save_private_key`, and otherwise empty.',
      stored: ({ data }) => data.privateKey,
    },
  },

  inherit: (_context, _self, { attributes: { public_key, private_key } }) => ({
    data: { publicKey: public_key ?? '', privateKey: private_key ?? '' },
  }),

  async create({ cloud }, { name, type, user }, { publicKey }) {
    const keypair = { name, public_key: publicKey, type, user_id: user };
    await cloud.compute.post(['os-keypairs'], { keypair }, { microversion: microversionFor(user) });
    return name;
  },

  find: async ({ cloud }, props) => ((await fetchKeyPair(cloud, props)) ? [props.name] : []),
  naturalKey: (_context, props) => label(props),

  async delete({ cloud }, { id, props, data }) {
    // The name is the id, so by now it may belong to a key that someone else has imported.
    const live = await fetchKeyPair(cloud, props);
    if (live?.public_key.trim() !== data.publicKey.trim()) return;
    await unlessMissing(cloud.compute.delete(['os-keypairs', id], ownedBy(props.user)));
  },

  provides: { kind: 'nova.keypair', name: ({ name }) => name, nameIsId: true },
  claims: (props) => [{ key: label(props) }],

  undeployable({ type, public_key }) {
    if (type !== 'x509' || public_key) return undefined;
    return { key: 'type', reason: 'Hearth generates only SSH keys. Give the certificate as "public_key".' };
  },
  savedSecret: ({ data }) => (data?.privateKey ? 'its saved private key' : undefined),
});

async function fetchKeyPair(cloud: Cloud, { name, user }: KeyPairProps): Promise<KeyPair | undefined> {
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
