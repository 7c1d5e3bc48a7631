/** The names and texts that Heat's clients and public tests match. All other wording is our own. */

export interface ErrorKind {
  readonly status: number;
  /** The `error.type` of the body. */
  readonly type: string;
}

const kind = (status: number, type: string): ErrorKind => ({ status, type });

/** Any other `Failure` is a mistake in what was sent. */
export const INVALID_STACK = kind(400, 'StackValidationFailed');
export const INTERNAL_ERROR = kind(500, 'InternalError');

/** By the code of the first error. */
export const ERROR_KINDS: Readonly<Record<string, ErrorKind>> = {
  'bad-request': kind(400, 'HTTPBadRequest'),
  'over-limit': kind(400, 'RequestLimitExceeded'),
  'not-enabled': kind(400, 'NotSupported'),
  'wrong-state': kind(400, 'NotSupported'),
  'stack-suspended': kind(400, 'NotSupported'),
  'missing-parameter': kind(400, 'UserParameterMissing'),
  'unknown-parameter': kind(400, 'UnknownUserParameter'),
  'immutable-parameter': kind(400, 'ImmutableParameterModified'),
  'dependency-cycle': kind(400, 'CircularDependencyException'),
  'unknown-version': kind(400, 'InvalidTemplateVersion'),
  unauthenticated: kind(401, 'HTTPUnauthorized'),
  forbidden: kind(403, 'Forbidden'),
  'no-such-route': kind(404, 'HTTPNotFound'),
  'no-such-stack': kind(404, 'EntityNotFound'),
  'no-such-resource': kind(404, 'ResourceNotFound'),
  'no-such-event': kind(404, 'HTTPNotFound'),
  'no-such-output': kind(404, 'NotFound'),
  'no-such-snapshot': kind(404, 'NotFound'),
  'wrong-method': kind(405, 'HTTPMethodNotAllowed'),
  'stack-exists': kind(409, 'StackExists'),
  'stack-busy': kind(409, 'ActionInProgress'),
  protected: kind(409, 'StackProtected'),
  'cloud-unreachable': kind(503, 'HTTPServiceUnavailable'),
  'cloud-failed': kind(503, 'HTTPServiceUnavailable'),
  'no-answer': kind(503, 'HTTPServiceUnavailable'),
};
