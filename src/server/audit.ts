import type { StackName } from '../state/index.ts';
import type { Call, Reply } from './route.ts';

/** The rules of the requests that can change something. */
const CHANGES = [
  /^actions:/,
  /^stacks:(create|update|delete|abandon|snapshot|restore_snapshot)/,
  /^resource:(signal|mark_unhealthy)$/,
  /^software_(configs|deployments):(create|update|delete)$/,
  /^cloudformation:(Create|Update|CancelUpdate|Delete)Stack$/,
];

/**
 * Records a request for a change, be it accepted or refused, once it is known who sent it. The query and the body
 * are left out: each can hold a signature or a hidden parameter.
 */
export function auditRequest(call: Call, client: string, { status = 200 }: Pick<Reply, 'status'>): void {
  const { service, id: requestId, method, url, logged = {} } = call;
  if (CHANGES.some((pattern) => pattern.test(logged.action ?? '')))
    service.audit({ requestId, method, path: url.pathname, status, client, ...logged });
}

/** Names the stack that a request is about in its lines of the log. */
export function noteStack({ logged = {} }: Pick<Call, 'logged'>, { id, name }: StackName): void {
  Object.assign(logged, { stackId: id, stackName: name });
}
