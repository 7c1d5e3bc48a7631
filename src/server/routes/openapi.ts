import { STATUS_CODES } from 'node:http';
import manifest from '../../../package.json' with { type: 'json' };
import { defaultRoleFor } from '../policy/defaults.ts';
import type { Route } from '../route.ts';

const PATH_PARAMETER = /:(\w+)|\*$/g;

const ERROR = {
  type: 'object',
  properties: {
    code: { type: 'integer' },
    title: { type: 'string' },
    explanation: { type: 'string' },
    error: { type: 'object', properties: { type: { type: 'string' }, message: { type: 'string' } } },
  },
};

/** @param routes Gives the table that this route is itself a part of. */
export function openApiRoute(title: string, routes: () => readonly Route[]): Route {
  return {
    method: 'GET',
    path: '/openapi.json',
    summary: 'Describe this API',
    access: 'public',
    handle: ({ endpoint }) => ({
      body: {
        openapi: '3.1.0',
        info: { title: `${title}, as Hearth serves it`, version: manifest.version },
        servers: [{ url: endpoint }],
        paths: pathsOf(routes()),
        components: {
          securitySchemes: { token: { type: 'apiKey', in: 'header', name: 'X-Auth-Token' } },
          schemas: { Error: ERROR },
        },
      },
    }),
  };
}

function pathsOf(routes: readonly Route[]): object {
  const paths: Record<string, object> = {};
  for (const route of routes) {
    const path = route.path.replace(PATH_PARAMETER, (_, name = 'arn') => `{${name}}`);
    paths[path] = { ...paths[path], [route.method.toLowerCase()]: operationOf(route) };
  }
  return paths;
}

function operationOf({ path, summary, access, query = [], body, status = 200 }: Route): object {
  const schema = { type: 'string' };
  const inPath = [...path.matchAll(PATH_PARAMETER)].map(([, name = 'arn']) => name);
  const properties = Object.fromEntries((body ?? []).map((key) => [key, {}]));
  // The CFN API's paths name no project. Its requests are signed, and its errors are XML.
  const takesToken = inPath.includes('project');
  const error = { 'application/json': { schema: { $ref: '#/components/schemas/Error' } } };
  return {
    summary,
    ...(access === 'public' || access === 'guest'
      ? { 'x-access': access }
      : { 'x-access': defaultRoleFor(access), 'x-policy-rule': access }),
    security: takesToken ? [{ token: [] }] : [],
    parameters: [
      ...inPath.map((name) => ({ name, in: 'path', required: true, schema })),
      ...query.map((name) => ({ name, in: 'query', schema })),
    ],
    requestBody: body && { content: { 'application/json': { schema: { type: 'object', properties } } } },
    responses: {
      [status]: { description: STATUS_CODES[status] },
      default: { description: 'An error', content: takesToken ? error : undefined },
    },
  };
}
