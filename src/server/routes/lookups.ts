import { parseStackArn } from '../../state/index.ts';
import { findStack } from '../locate.ts';
import { stackUrl } from '../present/links.ts';
import { type Method, PROJECT, type Route, type UserRoute } from '../route.ts';

const BELOW_A_STACK: Readonly<Record<string, readonly Method[]>> = {
  '': ['GET', 'POST', 'PUT', 'PATCH', 'DELETE'],
  '/resources': ['GET', 'POST'],
  '/events': ['GET', 'POST'],
  '/template': ['GET', 'POST'],
  '/actions': ['GET', 'POST'],
  '/environment': ['GET'],
  '/files': ['GET'],
};

/** The routes that take a stack's name, id or ARN, and redirect to the path that has both name and id. */
export const LOOKUP_ROUTES: readonly Route[] = Object.entries(BELOW_A_STACK).flatMap(([rest, methods]) =>
  methods.map((method) => lookup(method, rest)),
);

function lookup(method: Method, rest: string): UserRoute {
  return {
    method,
    path: `${PROJECT}/stacks/:stack${rest}`,
    summary: "Redirect to the path with the stack's name and id",
    status: 302,
    access: method === 'GET' ? 'stacks:lookup' : 'hearth:lookup_to_change',
    async handle(call) {
      const { stack = '' } = call.params;
      const { view } = await findStack(call, stack);
      const below = parseStackArn(stack)?.path.split('/').map(encodeURIComponent).join('/') ?? '';
      return { status: 302, headers: { location: stackUrl(call, view) + below + rest + call.url.search } };
    },
  };
}
