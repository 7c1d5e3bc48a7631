import { createHash } from 'node:crypto';
import { preciseTime } from '../cinder/model.ts';
import { matching, oneOf, refuseNewer, shape, text, textUpTo, unwrap } from '../core/checks.ts';
import { accepted, type Call, noContent, ok, type Reply, type Routes, refuse } from '../core/http.ts';
import { demand } from '../core/quota.ts';
import { USER, type World } from '../core/world.ts';
import type { KeyPair } from './model.ts';

/** The microversion that brought key types, and with them the usual status codes. */
const TYPES = 2;

const toCreate = shape(
  { name: text, public_key: textUpTo(65535), type: oneOf('ssh', 'x509'), user_id: text },
  'name',
  'public_key',
);

function fingerprintOf(publicKey: string, type: string): string {
  const [algorithm = '', encoded = ''] = publicKey.trim().split(/\s+/);
  const blob = type === 'ssh' ? Buffer.from(encoded, 'base64') : Buffer.from(publicKey);
  // An SSH key's data starts with the length of its algorithm's name, and that name.
  const isValid =
    type === 'ssh'
      ? blob.length > 40 && blob.toString('latin1', 4).startsWith(algorithm)
      : publicKey.includes('BEGIN CERTIFICATE');
  if (!isValid) refuse(400, `The public key is not a valid ${type} key.`);
  return createHash('md5')
    .update(blob)
    .digest('hex')
    .replace(/..(?!$)/g, '$&:');
}

export function addKeyPair(world: World, name: string, public_key: string, type = 'ssh'): KeyPair {
  const fingerprint = fingerprintOf(public_key, type);
  return world.keyPairs.put({ id: name, type, public_key, fingerprint, created_at: preciseTime(world) });
}

export function showKeyPair({ id, type, public_key, fingerprint }: KeyPair, version: number): object {
  return { name: id, public_key, fingerprint, ...(version >= TYPES && { type }) };
}

function checkOwner(user: string | null | undefined): void {
  if (user && user !== USER) refuse(403, "Policy does not allow access to another user's key pairs.");
}

function create(world: World, { body, version }: Call): Reply {
  const given = unwrap(body, 'keypair', toCreate);
  refuseNewer(given, version, { type: TYPES, user_id: 10 });
  matching(version >= 92 ? /^[\w @.-]+$/ : /^[\w -]+$/, 'letters, digits, spaces, "_" and "-"')(
    given.name,
    'name',
  );
  checkOwner(given.user_id);
  demand(world, 'compute.key_pairs');
  if (world.keyPairs.get(given.name)) refuse(409, `Key pair '${given.name}' already exists.`);
  const keyPair = addKeyPair(world, given.name, given.public_key, given.type);
  return {
    status: version >= TYPES ? 201 : 200,
    body: { keypair: { ...showKeyPair(keyPair, version), user_id: USER } },
  };
}

function findKeyPair(world: World, { id, query }: Call): KeyPair {
  checkOwner(query.get('user_id'));
  return world.keyPairs.get(id) ?? refuse(404, `Key pair ${id} could not be found.`);
}

export const keyPairRoutes: Routes = {
  'POST os-keypairs': create,
  'GET os-keypairs': (world, { version }) =>
    ok({ keypairs: world.keyPairs.all().map((keyPair) => ({ keypair: showKeyPair(keyPair, version) })) }),
  'GET os-keypairs/*': (world, call) => {
    const keyPair = findKeyPair(world, call);
    const record = {
      id: 1,
      user_id: USER,
      created_at: keyPair.created_at,
      updated_at: null,
      deleted: false,
      deleted_at: null,
    };
    return ok({ keypair: { ...showKeyPair(keyPair, call.version), ...record } });
  },
  'DELETE os-keypairs/*': (world, call) => {
    world.keyPairs.delete(findKeyPair(world, call).id);
    return call.version >= TYPES ? noContent : accepted();
  },
};
