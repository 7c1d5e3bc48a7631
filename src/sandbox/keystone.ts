import { STATUS_CODES } from 'node:http';
import { anything, dictionary, listOf, shape, text, unwrap } from './core/checks.ts';
import { type Api, type Call, ok, type Reply, refuse } from './core/http.ts';
import { PROJECT, USER, type World } from './core/world.ts';

/** The one user, who also has an application credential with this name (or id) and secret. */
export const ACCOUNT = { username: 'demo', password: 'secret', project: 'demo' } as const;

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

/** A token spells out when it expires, so none is stored and any process can check it. */
function expiryOf(token: unknown): number {
  return Number(/^sandbox-token-(\d+)$/.exec(String(token))?.[1] ?? 0);
}

export function isValidToken(world: World, token: unknown): boolean {
  return expiryOf(token) > world.now;
}

function names(given: unknown, id: string, name: string): boolean {
  const reference = dictionary(given, 'auth');
  if (reference.id !== undefined) return reference.id === id;
  const domain = dictionary(reference.domain, 'domain');
  const inDomain = String(domain.id ?? domain.name).toLowerCase() === DOMAIN.id;
  return inDomain && reference.name === name;
}

function proves(world: World, method: string, proof: Record<string, unknown>): boolean {
  switch (method) {
    case 'password': {
      const user = dictionary(proof.user, 'user');
      return names(user, USER, ACCOUNT.username) && user.password === ACCOUNT.password;
    }
    case 'application_credential':
      if ((proof.id ?? proof.name) !== ACCOUNT.username)
        refuse(404, 'That application credential could not be found.');
      return (
        proof.secret === ACCOUNT.password &&
        (proof.id !== undefined || names(proof.user, USER, ACCOUNT.username))
      );
    case 'token':
      return isValidToken(world, proof.id) || refuse(404, 'That token has expired or was never issued.');
    default:
      return false;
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
  if (!proves(world, method, proof)) refuse(401, 'The credentials are not valid.');

  const asksForScope = scope !== undefined && scope !== 'unscoped';
  if (asksForScope && method === 'application_credential')
    refuse(401, 'An application credential cannot ask for a scope.');
  const wanted = asksForScope ? dictionary(scope, 'scope').project : undefined;
  if (asksForScope && !(wanted && names(wanted, PROJECT, ACCOUNT.project)))
    refuse(401, 'The user has no role in that scope.');

  // A token made from a token does not outlive it.
  const expiry = method === 'token' ? expiryOf(proof.id) : Math.ceil(world.now + world.rules.tokenLifetime);
  const scoped = asksForScope || method === 'application_credential';
  return {
    status: 201,
    headers: { 'x-subject-token': scoped ? `sandbox-token-${expiry}` : 'sandbox-unscoped-token' },
    body: { token: { ...showToken(world, method, expiry), ...(scoped && showScope(world, call)) } },
  };
}

function showToken(world: World, method: string, expiry: number): object {
  const time = (milliseconds: number): string => new Date(milliseconds).toISOString().replace('Z', '000Z');
  return {
    methods: [method],
    user: { id: USER, name: ACCOUNT.username, domain: DOMAIN, password_expires_at: null },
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
  const token = call.headers['x-subject-token'];
  if (!isValidToken(world, token)) refuse(404, 'That token has expired or was never issued.');
  return ok({ token: { ...showToken(world, 'password', expiryOf(token)), ...showScope(world, call) } });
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
