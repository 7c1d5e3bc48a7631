import { createHmac } from 'node:crypto';
import { STATUS_CODES } from 'node:http';
import { compareText } from '../document/index.ts';
import type { HttpRequest, HttpResponse } from '../openstack/index.ts';
import { Refusal, refuse } from './core/http.ts';
import { PROJECT, type World } from './core/world.ts';
import { readToken } from './keystone.ts';
import type { Container, StoredObject } from './rows/swift.ts';

/** Swift speaks in headers and text, not JSON, so it has no table of routes as the other services do. */

const MOUNT = '/object-store';
export const SWIFT_ACCOUNT = `${MOUNT}/v1/AUTH_${PROJECT}`;

const KEY = 'x-container-meta-temp-url-key';
const VERSIONS = 'x-versions-location';

const answer = (status: number, headers = {}, body = ''): HttpResponse => ({ status, headers, body });

export function answerSwift(world: World, request: HttpRequest, url: URL, requestId: string): HttpResponse {
  const { status, headers, body } = attempt(world, request, url);
  const transaction = requestId.replace('req-', 'tx');
  return answer(
    status,
    { ...headers, 'x-trans-id': transaction, 'x-openstack-request-id': transaction },
    request.method === 'HEAD' ? '' : body,
  );
}

function attempt(world: World, request: HttpRequest, url: URL): HttpResponse {
  try {
    return world.atomically(() => route(world, request, url));
  } catch (error) {
    if (!(error instanceof Refusal)) throw error;
    const page = `<html><h1>${STATUS_CODES[error.status]}</h1><p>${error.message}</p></html>`;
    return answer(error.status, { 'content-type': 'text/html; charset=UTF-8' }, page);
  }
}

function route(world: World, request: HttpRequest, url: URL): HttpResponse {
  const path = decodedPath(url);
  const [, container = '', ...rest] = path.slice(SWIFT_ACCOUNT.length).split('/');
  const name = rest.join('/');
  const key = name === '' ? undefined : world.containers.get(container)?.headers[KEY];
  const isSigned = key !== undefined && isSignedWith(key, world, request, url);
  if (!isSigned && !readToken(world, request.headers['x-auth-token']))
    refuse(401, 'This request needs a valid token or temporary URL.');

  if (name !== '') return onObject(world, request, container, name);
  if (container !== '') return onContainer(world, request, container, url);
  if (!/^(GET|HEAD)$/.test(request.method))
    refuse(404, 'The sandbox does not simulate changes to an account.');
  return listing(
    url,
    world.containers.all().map(({ id }) => ({ name: id })),
  );
}

function decodedPath(url: URL): string {
  try {
    return decodeURIComponent(url.pathname);
  } catch {
    return refuse(412, 'The path is not valid UTF-8.');
  }
}

/** A URL that is signed for any method also allows HEAD. */
function isSignedWith(key: string, world: World, { method }: HttpRequest, url: URL): boolean {
  const expires = Number(url.searchParams.get('temp_url_expires'));
  const signature = (signed: string): string =>
    createHmac('sha256', key)
      .update([signed, expires, decodedPath(url).slice(MOUNT.length)].join('\n'))
      .digest('hex');
  const signatures = (method === 'HEAD' ? ['HEAD', 'GET', 'PUT'] : [method]).map(signature);
  return expires * 1000 > world.now && signatures.includes(url.searchParams.get('temp_url_sig') ?? '');
}

function onContainer(world: World, { method, headers }: HttpRequest, id: string, url: URL): HttpResponse {
  const found = method === 'PUT' ? world.containers.get(id) : requireContainer(world, id);
  const objects = world.storedObjects.where('container', id);
  if (method === 'PUT' || method === 'POST') {
    world.containers.put({ id, headers: withChanges(found?.headers ?? {}, headers) });
    if (method === 'POST') return answer(204);
    return answer(found ? 202 : 201);
  }
  if (method === 'DELETE') {
    if (objects.length > 0) refuse(409, 'The container is not empty.');
    world.containers.delete(id);
    return answer(204);
  }
  const items = objects.map(({ name, text, writtenAt }) => ({
    name,
    bytes: Buffer.byteLength(text),
    last_modified: new Date(writtenAt).toISOString().replace('Z', '000'),
  }));
  const usage = {
    'x-container-object-count': String(items.length),
    'x-container-bytes-used': String(items.reduce((sum, { bytes }) => sum + bytes, 0)),
  };
  return listing(url, items, { ...found?.headers, ...usage });
}

function withChanges(before: Container['headers'], given: HttpRequest['headers']): Container['headers'] {
  const isKept = (name: string): boolean =>
    (name === VERSIONS || /^x-container-(read$|write$|meta-)/.test(name)) &&
    !(name.replace('x-', 'x-remove-') in given);
  return Object.fromEntries(
    Object.entries({ ...before, ...given }).filter(([name, value]) => value && isKept(name)),
  );
}

function listing<Item extends { name: string }>(
  { searchParams }: URL,
  items: Item[],
  headers = {},
): HttpResponse {
  const [prefix, marker] = [searchParams.get('prefix') ?? '', searchParams.get('marker') ?? ''];
  const wanted = items.filter(({ name }) => name.startsWith(prefix) && compareText(name, marker) > 0);
  const body = JSON.stringify(wanted.toSorted((left, right) => compareText(left.name, right.name)));
  return answer(200, { ...headers, 'content-type': 'application/json' }, body);
}

function requireContainer(world: World, id: string): Container {
  return world.containers.get(id) ?? refuse(404, 'There is no such container.');
}

function onObject(
  world: World,
  { method, body = '' }: HttpRequest,
  container: string,
  name: string,
): HttpResponse {
  const archive = requireContainer(world, container).headers[VERSIONS];
  const found = world.storedObjects.get(`${container}/${name}`);
  const prefix = `${name.length.toString(16).padStart(3, '0')}${name}/`;
  if (method === 'PUT') {
    if (found && archive)
      put(world, { ...found, container: archive, name: prefix + (found.writtenAt / 1000).toFixed(5) });
    // No two writes to one object have the same time.
    put(world, {
      container,
      name,
      text: body,
      writtenAt: Math.max(Math.floor(world.now), (found?.writtenAt ?? 0) + 1),
    });
    return answer(201);
  }
  if (!found) refuse(404, 'There is no such object.');
  if (method !== 'DELETE') {
    const modified = new Date(Math.ceil(found.writtenAt / 1000) * 1000).toUTCString();
    return answer(200, { 'last-modified': modified }, found.text);
  }
  // Deleting an object in a versioned container restores its previous version.
  const versions = archive ? world.storedObjects.where('container', archive) : [];
  const previous = versions.findLast((version) => version.name.startsWith(prefix));
  world.storedObjects.delete((previous ?? found).id);
  if (previous) put(world, { ...previous, container, name });
  return answer(204);
}

function put(world: World, object: Omit<StoredObject, 'id'>): void {
  world.storedObjects.put({ ...object, id: `${object.container}/${object.name}` });
}
