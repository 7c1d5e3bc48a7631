import type { HttpRequest, HttpResponse } from '../openstack/index.ts';
import { cinder } from './cinder/api.ts';
import { type Api, findRoute, Refusal, type Reply, refuse } from './core/http.ts';
import type { World } from './core/world.ts';
import { glance } from './glance.ts';
import { keystone, readToken } from './keystone.ts';
import { neutron } from './neutron/api.ts';
import { nova } from './nova/api.ts';
import { octavia } from './octavia/api.ts';
import { answerSwift, SWIFT_ACCOUNT } from './swift.ts';

const APIS = new Map([keystone, neutron, nova, cinder, glance, octavia].map((api) => [api.mount, api]));

/** Answers one request. A refused one changes nothing. */
export function dispatch(world: World, request: HttpRequest, requestId: string): HttpResponse {
  const url = new URL(request.url);
  if (url.pathname.startsWith(SWIFT_ACCOUNT)) return answerSwift(world, request, url, requestId);
  let reply: Reply;
  try {
    reply = world.atomically(() => answer(world, request, url));
  } catch (error) {
    if (!(error instanceof Refusal)) throw error;
    reply = { status: error.status, body: describeRefusal(url, error) };
  }
  return {
    status: reply.status,
    headers: { 'content-type': 'application/json', 'x-openstack-request-id': requestId, ...reply.headers },
    body: reply.body === undefined ? '' : JSON.stringify(reply.body),
  };
}

/** The body in which the service at `url` would give this refusal. */
export function describeRefusal(url: URL, refusal: Refusal): unknown {
  const api = refusal.status === 401 ? keystone : APIS.get(url.pathname.split('/')[1] ?? '');
  return (api ?? keystone).describe(refusal);
}

function answer(world: World, request: HttpRequest, url: URL): Reply {
  const [mount = '', ...path] = segmentsOf(url);
  const api = APIS.get(mount) ?? refuse(404, `The sandbox has no service at /${mount}.`);
  const href = `${url.origin}/${mount}/${api.base[0]}/`;
  if (path.length === 0) return api.versions(href);
  if (path.length === 1 && path[0] === api.base[0] && api.version) return api.version(href);

  const segments = path.slice(api.base.length);
  const inBase = api.base.every((segment, index) => path[index] === segment);
  const route = inBase ? findRoute(api.routes, request.method, segments) : undefined;
  const token = readToken(world, request.headers['x-auth-token']);
  if (!token && !api.open?.includes(route ?? '')) refuse(401, 'This request needs a valid token.');
  const handler = api.routes[route ?? ''];
  if (!handler) refuse(404, `The sandbox does not simulate ${request.method} ${url.pathname}.`);

  const version = negotiate(api, request);
  const reply = handler(world, {
    url,
    query: url.searchParams,
    headers: request.headers,
    user: token?.user.id ?? '',
    id: segments[1] ?? '',
    subId: segments[3] ?? '',
    body: parseBody(request.body),
    version,
  });
  if (!api.microversions) return reply;
  const served = `${mount} ${api.microversions.major}.${version}`;
  return { ...reply, headers: { ...reply.headers, 'openstack-api-version': served } };
}

function segmentsOf(url: URL): string[] {
  try {
    return url.pathname.split('/').filter(Boolean).map(decodeURIComponent);
  } catch {
    return refuse(400, 'The path is not valid UTF-8.');
  }
}

function parseBody(body: string | undefined): unknown {
  try {
    return body ? JSON.parse(body) : undefined;
  } catch {
    return refuse(400, 'The request body is not valid JSON.');
  }
}

function negotiate(api: Api, { headers }: HttpRequest): number {
  if (!api.microversions) return 0;
  const { major, min, max } = api.microversions;
  const [service, named] = headers['openstack-api-version']?.split(' ') ?? [];
  const legacy = api === nova ? headers['x-openstack-nova-api-version'] : undefined;
  const asked = service === api.mount ? named : legacy;
  if (asked === undefined) return min;
  if (asked === 'latest') return max;

  const parts = /^(\d+)\.(\d+)$/.exec(asked) ?? refuse(400, `${asked} is not a microversion.`);
  const minor = Number(parts[2]);
  if (Number(parts[1]) !== major || minor < min || minor > max)
    refuse(406, `Version ${asked} is not supported: the range is ${major}.${min} to ${major}.${max}.`);
  return minor;
}
