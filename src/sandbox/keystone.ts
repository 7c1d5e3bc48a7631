import { STATUS_CODES } from 'node:http';
import { anything, dictionary, listOf, shape, text, unwrap } from './core/checks.ts';
import { type Api, type Call, ok, type Reply, refuse } from './core/http.ts';
import { COLLEAGUE, PROJECT, USER, type World } from './core/world.ts';

/** The default user, who also has an application credential with this name (or id) and secret. */
export const ACCOUNT = { username: 'demo', password: 'secret', project: 'demo' } as const;
export const COLLEAGUE_ACCOUNT = { ...ACCOUNT, username: 'colleague' } as const;

interface User {
  readonly id: string;
  readonly name: string;
}

const DEMO: User = { id: USER, name: ACCOUNT.username };
const USERS: readonly User[] = [DEMO, { id: COLLEAGUE, name: COLLEAGUE_ACCOUNT.username }];

const DOMAIN = { id: 'default', name: 'Default' };
const project = { id: PROJECT, name: ACCOUNT.project, domain_id: DOMAIN.id, enabled: true };

const SERVICES = [
  ['identity', 'keystone', '/identity/v3'],
  ['network', 'neutron', '/network'],
  ['compute', 'nova', '/compute/v2.1'],
  ['volumev3', 'cinderv3', `/volume/v3/${PROJECT}`],
  ['image', 'glance', '/image'],
  ['load-balancer', 'octavia', '/load-balancer'],
  ['object-store', 'swift', `/object-store/v1/AUTH_${PROJECT}`],
] as const;
const HEAT = ['orchestration', 'heat', `/v1/${PROJECT}`] as const;

interface Token {
  readonly user: User;
  readonly expiry: number;
}

/** Encodes a token's user and expiry in its id, so that no token is stored and any process can check one. */
function encodeToken({ user, expiry }: Token): string {
  return `sandbox-token-${user.name}-${expiry}`;
}

/** Decodes a token. Returns `undefined` if it has expired or is not one of the sandbox's. */
export function readToken(world: World, token: unknown): Token | undefined {
  const [, name, expiry] = /^sandbox-token-(\w+)-(\d+)$/.exec(String(token)) ?? [];
  const user = USERS.find((candidate) => candidate.name === name);
  return user && Number(expiry) > world.now ? { user, expiry: Number(expiry) } : undefined;
}

function requireToken(world: World, token: unknown): Token {
  return readToken(world, token) ?? refuse(404, 'That token has expired or was never issued.');
}

function names(given: unknown, id: string, name: string): boolean {
  const reference = dictionary(given, 'auth');
  if (reference.id !== undefined) return reference.id === id;
  const domain = dictionary(reference.domain, 'domain');
  const inDomain = String(domain.id ?? domain.name).toLowerCase() === DOMAIN.id;
  return inDomain && reference.name === name;
}

/** The token for the credentials in `proof`, or `undefined` if they are wrong. */
function authenticate(world: World, method: string, proof: Record<string, unknown>): Token | undefined {
  const expiry = Math.ceil(world.now + world.rules.tokenLifetime);
  switch (method) {
    case 'password': {
      const given = dictionary(proof.user, 'user');
      const user = USERS.find(({ id, name }) => names(given, id, name));
      return user && given.password === ACCOUNT.password ? { user, expiry } : undefined;
    }
    case 'application_credential': {
      if ((proof.id ?? proof.name) !== ACCOUNT.username)
        refuse(404, 'That application credential could not be found.');
      const isValid =
        proof.secret === ACCOUNT.password &&
        (proof.id !== undefined || names(proof.user, DEMO.id, DEMO.name));
      return isValid ? { user: DEMO, expiry } : undefined;
    }
    case 'token':
      // A token made from a token does not outlive it.
      return requireToken(world, proof.id);
    default:
      return undefined;
  }
}

function logIn(world: World, call: Call): Reply {
  const { identity, scope } = unwrap(
    call.body,
    'auth',
    shape({ identity: dictionary, scope: anything }, 'identity'),
  );
  const [method = ''] = listOf(text)(identity.methods, 'methods');
  const proof = dictionary(identity[method], method);
  const token = authenticate(world, method, proof) ?? refuse(401, 'The credentials are not valid.');

  const asksForScope = scope !== undefined && scope !== 'unscoped';
  if (asksForScope && method === 'application_credential')
    refuse(401, 'An application credential cannot ask for a scope.');
  const wanted = asksForScope ? dictionary(scope, 'scope').project : undefined;
  if (asksForScope && !(wanted && names(wanted, PROJECT, ACCOUNT.project)))
    refuse(401, 'The user has no role in that scope.');

  const scoped = asksForScope || method === 'application_credential';
  return {
    status: 201,
    headers: { 'x-subject-token': scoped ? encodeToken(token) : 'sandbox-unscoped-token' },
    body: { token: { ...showToken(world, method, token), ...(scoped && showScope(world, call)) } },
  };
}

function showToken(world: World, method: string, { user, expiry }: Token): object {
  const time = (milliseconds: number): string => new Date(milliseconds).toISOString().replace('Z', '000Z');
  return {
    methods: [method],
    user: { ...user, domain: DOMAIN, password_expires_at: null },
    audit_ids: [],
    issued_at: time(world.now),
    expires_at: time(expiry),
  };
}

function showScope(world: World, call: Call): object {
  const roles = ['member', 'reader', ...(world.rules.admin ? ['admin'] : [])];
  return {
    project: { id: PROJECT, name: ACCOUNT.project, domain: DOMAIN },
    is_domain: false,
    roles: roles.map((name) => ({ id: name, name })),
    catalog: showCatalog(world, call),
  };
}

/** The endpoints are on whichever host the request came to. */
function showCatalog({ rules }: World, { url }: Call): object[] {
  return [...SERVICES, ...(rules.listsHeat ? [HEAT] : [])].map(([type, name, path]) => ({
    id: name,
    type,
    name,
    endpoints: ['public', 'internal', 'admin'].map((face) => ({
      id: `${name}-${face}`,
      interface: face,
      region: 'RegionOne',
      region_id: 'RegionOne',
      url: url.origin + path,
    })),
  }));
}

function checkToken(world: World, call: Call): Reply {
  const token = requireToken(world, call.headers['x-subject-token']);
  return ok({ token: { ...showToken(world, 'password', token), ...showScope(world, call) } });
}

const version = (href: string): object => ({ id: 'v3.14', status: 'stable', links: [{ rel: 'self', href }] });
const forAdmins = (): never => refuse(403, 'Only an administrator may do that.');

export const keystone: Api = {
  mount: 'identity',
  base: ['v3'],
  open: ['POST auth/tokens'],
  routes: {
    'POST auth/tokens': logIn,
    'GET auth/tokens': checkToken,
    'GET auth/catalog': (world, call) => ok({ catalog: showCatalog(world, call) }),
    'GET auth/projects': () => ok({ projects: [project] }),
    'GET projects': (world, { query }) => {
      if (!world.rules.admin) forAdmins();
      return ok({ projects: (query.get('name') ?? project.name) === project.name ? [project] : [] });
    },
    'GET projects/*': (world, { id }) => {
      if (id === PROJECT) return ok({ project });
      return world.rules.admin ? refuse(404, `Project ${id} could not be found.`) : forAdmins();
    },
  },
  versions: (href) => ({ status: 300, body: { versions: { values: [version(href)] } } }),
  version: (href) => ok({ version: version(href) }),
  describe: ({ status, message }) => ({ error: { code: status, title: STATUS_CODES[status], message } }),
};
