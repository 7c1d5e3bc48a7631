import { createHash } from 'node:crypto';
import { preciseTime } from '../cinder/model.ts';
import { matching, oneOf, refuseNewer, shape, text, textUpTo, unwrap } from '../core/checks.ts';
import { accepted, type Call, noContent, ok, type Reply, type Routes, refuse } from '../core/http.ts';
import { demand } from '../core/quota.ts';
import { USER, type World } from '../core/world.ts';
import type { KeyPair } from '../rows/nova.ts';

/** From this microversion key pairs have a type, and their routes use the usual status codes. */
const TYPES = 2;
const OTHER_USERS = 10;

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

/** Each user has key pairs of their own, so two users can give one name to different keys. */
function rowId(user: string, name: string): string {
  return user === USER ? name : `${user}/${name}`;
}

export function ownerOf({ id }: KeyPair): string {
  return id.includes('/') ? id.slice(0, id.indexOf('/')) : USER;
}

export function keyPairOf(world: World, user: string, name: string): KeyPair | undefined {
  const keyPair = world.keyPairs.get(rowId(user, name));
  return keyPair && ownerOf(keyPair) === user ? keyPair : undefined;
}

export function addKeyPair(
  world: World,
  user: string,
  name: string,
  public_key: string,
  type = 'ssh',
): KeyPair {
  const fingerprint = fingerprintOf(public_key, type);
  return world.keyPairs.put({
    id: rowId(user, name),
    type,
    public_key,
    fingerprint,
    created_at: preciseTime(world),
  });
}

export function showKeyPair({ id, type, public_key, fingerprint }: KeyPair, version: number): object {
  return { name: id.slice(id.indexOf('/') + 1), public_key, fingerprint, ...(version >= TYPES && { type }) };
}

/** The user whose key pairs a request is about. Only an administrator may name another. */
function ownerFor(world: World, { user, version }: Call, named: string | null | undefined): string {
  if (!named || named === user || version < OTHER_USERS) return user;
  return world.rules.admin ? named : refuse(403, "Policy does not allow access to another user's key pairs.");
}

function create(world: World, call: Call): Reply {
  const { body, version } = call;
  const given = unwrap(body, 'keypair', toCreate);
  refuseNewer(given, version, { type: TYPES, user_id: OTHER_USERS });
  matching(version >= 92 ? /^[\w @.-]+$/ : /^[\w -]+$/, 'letters, digits, spaces, "_" and "-"')(
    given.name,
    'name',
  );
  const owner = ownerFor(world, call, given.user_id);
  demand(world, 'compute.key_pairs');
  if (keyPairOf(world, owner, given.name)) refuse(409, `Key pair '${given.name}' already exists.`);
  const keyPair = addKeyPair(world, owner, given.name, given.public_key, given.type);
  return {
    status: version >= TYPES ? 201 : 200,
    body: { keypair: { ...showKeyPair(keyPair, version), user_id: owner } },
  };
}

function findKeyPair(world: World, call: Call): KeyPair {
  const owner = ownerFor(world, call, call.query.get('user_id'));
  return keyPairOf(world, owner, call.id) ?? refuse(404, `Key pair ${call.id} could not be found.`);
}

function list(world: World, call: Call): Reply {
  const owner = ownerFor(world, call, call.query.get('user_id'));
  const owned = world.keyPairs.all().filter((keyPair) => ownerOf(keyPair) === owner);
  return ok({ keypairs: owned.map((keyPair) => ({ keypair: showKeyPair(keyPair, call.version) })) });
}

export const keyPairRoutes: Routes = {
  'POST os-keypairs': create,
  'GET os-keypairs': list,
  'GET os-keypairs/*': (world, call) => {
    const keyPair = findKeyPair(world, call);
    const record = {
      id: 1,
      user_id: ownerOf(keyPair),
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
