import { randomUUID } from 'node:crypto';
import Fastify, { type FastifyInstance, type FastifyReply, type FastifyRequest } from 'fastify';
import { Failure, fail, fromPlain, toJson } from '../document/index.ts';
import { redactingErrors } from '../stacks/index.ts';
import { authorise } from './access.ts';
import { type ApiError, describeError, errorReply } from './errors.ts';
import type { Call, Method, Reply, Route } from './route.ts';
import type { Service } from './service.ts';

/** One of the service's APIs, each of which has a port of its own. */
export interface Api {
  readonly routes: readonly Route[];
  readonly publicUrl?: string | undefined;
  /** By default, in Heat's JSON. */
  errorReply?(error: ApiError, call: Call): Reply;
}

const METHODS: readonly Method[] = ['GET', 'POST', 'PUT', 'PATCH', 'DELETE'];

/** A nested stack's name grows with its depth, and an ARN holds a name. */
const LONGEST_PARAMETER = 4096;

export function buildApp(service: Service, api: Api): FastifyInstance {
  const app = Fastify({
    bodyLimit: service.config.limits.bodyBytes,
    genReqId: () => `req-${randomUUID()}`,
    routerOptions: { ignoreTrailingSlash: true, maxParamLength: LONGEST_PARAMETER },
  });
  const callOf = (request: FastifyRequest): Call => readCall(service, api, request);

  // Handlers parse for themselves: `JSON.parse` would lose the difference between 1 and 1.0.
  app.removeAllContentTypeParsers();
  app.addContentTypeParser('*', { parseAs: 'string' }, (_, text, done) => done(null, text));
  app.setNotFoundHandler(() => fail('no-such-route', 'There is nothing at this path.'));
  app.setErrorHandler((thrown, request, reply) => {
    const error = describeError(asFailure(thrown, service), request.id);
    if (error.status >= 500) service.log.error({ err: thrown, requestId: request.id }, 'A request failed.');
    if (error.status === 401)
      reply.header('www-authenticate', `Keystone uri="${service.config.cloud.authUrl}"`);
    return send(reply, (api.errorReply ?? errorReply)(error, callOf(request)));
  });

  for (const route of api.routes) {
    app.route({
      method: route.method,
      url: route.path,
      handler: async (request, reply) => send(reply, await dispatch(route, callOf(request))),
    });
  }
  for (const path of new Set(api.routes.map((route) => route.path))) {
    const allowed = api.routes.filter((route) => route.path === path).map(({ method }) => method);
    answerOtherMethods(app, path, allowed);
  }
  return app;
}

async function dispatch(route: Route, call: Call): Promise<Reply> {
  switch (route.access) {
    case 'public':
    case 'guest':
      return route.handle(call);
    default: {
      const userCall = await authorise(call, route.access);
      return redactingErrors(userCall.session, async () => route.handle(userCall));
    }
  }
}

function answerOtherMethods(app: FastifyInstance, url: string, allowed: readonly Method[]): void {
  const allow = allowed.join(',');
  app.route({
    method: ['OPTIONS', ...METHODS.filter((method) => !allowed.includes(method))],
    url,
    handler: (request, reply) => {
      reply.header('allow', allow);
      if (request.method !== 'OPTIONS') fail('wrong-method', `This path takes only ${allowed.join(', ')}.`);
      return send(reply, { status: 204 });
    },
  });
}

function readCall(service: Service, { publicUrl }: Api, request: FastifyRequest): Call {
  const reached = `${request.protocol}://${request.host}`;
  const url = new URL((publicUrl ?? (URL.canParse(reached) ? reached : 'http://localhost')) + request.url);
  return {
    service,
    id: request.id,
    method: request.method as Method,
    url,
    query: url.searchParams,
    params: request.params as Call['params'],
    headers: request.headers,
    text: (request.body as string | undefined) ?? '',
  };
}

function send(reply: FastifyReply, { status = 200, headers = {}, body, text }: Reply): FastifyReply {
  reply.status(status).header('x-openstack-request-id', reply.request.id).headers(headers);
  if (body === undefined) return reply.send(text);
  // Given text, fastify would add a charset, and clients compare the whole header.
  return reply.type('application/json').send(Buffer.from(toJson(fromPlain(body))));
}

/** What fastify itself refuses is the client's mistake. */
function asFailure(error: unknown, { config }: Service): unknown {
  const { statusCode = 500, message = '' } = error as { statusCode?: number; message?: string };
  if (statusCode >= 500) return error;
  const refusal =
    statusCode === 413
      ? { code: 'over-limit', message: `The body is larger than ${config.limits.bodyBytes} bytes.` }
      : { code: 'bad-request', message };
  return new Failure([{ severity: 'error', ...refusal }]);
}
