import { randomUUID } from 'node:crypto';
import Fastify, { type FastifyInstance, type FastifyReply, type FastifyRequest } from 'fastify';
import { type Diagnostic, Failure, fail, fromPlain, toJson } from '../document/index.ts';
import { redactingErrors } from '../operations/index.ts';
import { escapeArnIn } from '../state/index.ts';
import { authorise } from './access.ts';
import { auditRequest } from './audit.ts';
import { endpointOf, prefixOf, withoutPrefix } from './endpoint.ts';
import { type ApiError, describeError, errorReply } from './errors.ts';
import { MemoryClaim, MemoryShortage } from './memory.ts';
import type { Call, Method, Reply, Route } from './route.ts';
import type { Service } from './service.ts';

/** One of the service's APIs, each of which has a port of its own. */
export interface Api {
  /** Names the API in logs and metrics. */
  readonly name: string;
  readonly routes: readonly Route[];
  readonly publicUrl?: string | undefined;
  /** Turns an error into a reply. By default, the reply is Heat's JSON. */
  errorReply?(error: ApiError, call: Call): Reply;
  /** Answers the requests outside `/v1` that match no route. */
  readonly elsewhere?: ((call: Call) => Promise<Reply>) | undefined;
}

const METHODS: readonly Method[] = ['GET', 'POST', 'PUT', 'PATCH', 'DELETE'];

/**
 * The limit on a path parameter. It is high, because a nested stack's name grows with its depth, and an ARN
 * holds a name.
 */
export const LONGEST_PARAMETER = 4096;

/** How long a client may take to send a whole request. */
const SENDING_MILLISECONDS = 60_000;

/** How long a request may wait for the memory that it needs. */
const MEMORY_WAIT_MILLISECONDS = 30_000;

const loggedFacts = new WeakMap<FastifyRequest, Record<string, string | undefined>>();

export function buildApp(service: Service, api: Api): FastifyInstance {
  const { limits, tls, trustedProxies, cloud } = service.config;
  const callOf = (request: FastifyRequest): Call => readCall(service, api, request);
  const answerError = (thrown: unknown, request: FastifyRequest, reply: FastifyReply): FastifyReply => {
    const error = describeError(asFailure(thrown, service), request.id);
    if (error.status >= 500) service.log.error({ err: thrown, requestId: request.id }, 'A request failed.');
    if (error.status === 401) reply.header('www-authenticate', `Keystone uri="${cloud.authUrl}"`);
    return send(reply, (api.errorReply ?? errorReply)(error, callOf(request)));
  };
  const app: FastifyInstance = Fastify({
    ...(tls && { https: tls }),
    trustProxy: trustedProxies.length > 0 && [...trustedProxies],
    bodyLimit: limits.bodyBytes,
    requestTimeout: SENDING_MILLISECONDS,
    genReqId: () => `req-${randomUUID()}`,
    rewriteUrl: ({ url = '' }) => escapeArnIn(withoutPrefix(url, prefixOf(api.publicUrl))),
    frameworkErrors: answerError,
    routerOptions: { ignoreTrailingSlash: true, maxParamLength: LONGEST_PARAMETER },
  });

  // Handlers parse for themselves: `JSON.parse` would lose the difference between 1 and 1.0.
  app.removeAllContentTypeParsers();
  app.addContentTypeParser('*', { parseAs: 'string' }, (_, text, done) => done(null, text));
  app.setErrorHandler(answerError);
  app.setNotFoundHandler(async (request, reply) =>
    send(reply, await answerUnrouted(api, callOf(request), reply)),
  );
  app.addHook('onResponse', async (request, reply) => record(service, api, request, reply));

  for (const route of api.routes) {
    app.route({
      method: route.method,
      url: route.path,
      async handler(request, reply) {
        const call = callOf(request);
        // fastify's `onResponse` would miss a change whose client hung up before the answer.
        const answer = await withinMemory(route, call).catch((error) => {
          auditRequest(call, request.ip, describeError(error, call.id));
          throw error;
        });
        auditRequest(call, request.ip, answer);
        return send(reply, answer);
      },
    });
  }
  return app;
}

/**
 * Handles a request. If memory is short, the request releases what it holds, waits for room and starts again.
 */
async function withinMemory(route: Route, call: Call): Promise<Reply> {
  let deadline: AbortSignal | undefined;
  for (let shortage: MemoryShortage | undefined; ; ) {
    const claim = new MemoryClaim(call.service.memory, 'requests');
    try {
      if (shortage) {
        deadline ??= AbortSignal.timeout(MEMORY_WAIT_MILLISECONDS);
        await claim.reserve(shortage, deadline).catch(refuseForNow);
      }
      return await dispatch(route, { ...call, claim });
    } catch (error) {
      if (!(error instanceof MemoryShortage)) throw error;
      if (route.method !== 'GET' && !route.canRestart) refuseForNow();
      shortage = error;
    } finally {
      claim.release();
    }
  }
}

function refuseForNow(): never {
  return fail('service-busy', 'Other large stacks are using the memory that this needs. Try again later.');
}

async function dispatch(route: Route, call: Call): Promise<Reply> {
  switch (route.access) {
    case 'public':
    case 'guest':
      return route.handle(call);
    default: {
      const userCall = await authorise(call, () => route.narrowerRule?.(call) ?? route.access);
      return redactingErrors(userCall.session, async () => route.handle(userCall));
    }
  }
}

async function answerUnrouted({ elsewhere }: Api, call: Call, reply: FastifyReply): Promise<Reply> {
  const url = call.url.pathname.slice(prefixOf(call.endpoint).length);
  const allowed = METHODS.filter((method) => reply.server.findRoute({ method, url }));
  if (allowed.length === 0)
    return elsewhere && !url.startsWith('/v1')
      ? elsewhere(call)
      : fail('no-such-route', 'There is nothing at this path.');
  reply.header('allow', allowed.join(','));
  if (reply.request.method !== 'OPTIONS') fail('wrong-method', `This path takes only ${allowed.join(', ')}.`);
  return { status: 204 };
}

export function readCall<Host>(
  service: Host,
  { publicUrl }: Pick<Api, 'publicUrl'>,
  request: FastifyRequest,
): Omit<Call, 'service'> & { service: Host } {
  const endpoint = endpointOf(request, publicUrl);
  const url = new URL(endpoint + withoutPrefix(request.url, ''));
  const logged = loggedFacts.get(request) ?? {};
  loggedFacts.set(request, logged);
  return {
    service,
    logged,
    id: request.id,
    method: request.method as Method,
    endpoint,
    publicUrl,
    url,
    query: url.searchParams,
    params: request.params as Call['params'],
    headers: request.headers,
    text: (request.body as string | undefined) ?? '',
  };
}

export function send(reply: FastifyReply, { status = 200, headers = {}, body, text }: Reply): FastifyReply {
  reply.status(status).header('x-openstack-request-id', reply.request.id).headers(headers);
  // Text is sent as a buffer. Otherwise fastify would add a charset to the content type, which clients
  // compare exactly.
  if (body === undefined) return reply.send(text ? Buffer.from(text) : undefined);
  return reply.type('application/json').send(Buffer.from(toJson(fromPlain(body))));
}

/**
 * Logs a request, and counts it in the metrics. The query, headers and body are left out, since each can hold
 * a secret.
 */
function record({ log, metrics }: Service, api: Api, request: FastifyRequest, reply: FastifyReply): void {
  const { id: requestId, method, ip: client, routeOptions } = request;
  const { statusCode: status, elapsedTime } = reply;
  metrics?.requestEnded(
    { api: api.name, method, route: routeOptions.url ?? 'none', status },
    elapsedTime / 1000,
  );
  if (['/healthcheck', '/readiness'].includes(routeOptions.url ?? '') && status === 200) return;
  const [path] = request.originalUrl.split('?');
  const milliseconds = Math.round(elapsedTime);
  log.info(
    { requestId, api: api.name, method, path, status, milliseconds, client, ...loggedFacts.get(request) },
    'A request was answered.',
  );
}

/**
 * Turns fastify's own refusal of a request, such as for its size, into a `Failure`. Other errors pass
 * unchanged.
 */
function asFailure(error: unknown, { config }: Service): unknown {
  const { statusCode = 500, message = '' } = error as { statusCode?: number; message?: string };
  if (statusCode >= 500) return error;
  const refusal: Pick<Diagnostic, 'code' | 'message'> =
    statusCode === 413
      ? { code: 'over-limit', message: `The body is larger than ${config.limits.bodyBytes} bytes.` }
      : { code: 'bad-request', message };
  return new Failure([{ severity: 'error', ...refusal }]);
}
