/** The names and texts that Heat's clients and public tests match. All other wording is our own. */

import type { DiagnosticCode } from '../document/index.ts';
import type { StatusReport } from '../state/index.ts';

export interface ErrorKind {
  readonly status: number;
  /** The `error.type` of the body. */
  readonly type: string;
}

const kind = (status: number, type: string): ErrorKind => ({ status, type });

/** The error kind for every code that `ERROR_KINDS` does not list: a mistake in what the client sent. */
export const INVALID_STACK = kind(400, 'StackValidationFailed');
export const INTERNAL_ERROR = kind(500, 'InternalError');

/** The status and type of a reply, by the code of its first error. */
export const ERROR_KINDS: Partial<Record<DiagnosticCode, ErrorKind>> = {
  'bad-request': kind(400, 'HTTPBadRequest'),
  'missing-argument': kind(400, 'MissingParameter'),
  'conflicting-arguments': kind(400, 'InvalidParameterCombination'),
  'unknown-action': kind(400, 'InvalidAction'),
  'unsigned-request': kind(400, 'IncompleteSignature'),
  'over-limit': kind(400, 'RequestLimitExceeded'),
  'too-many-resources': kind(400, 'RequestLimitExceeded'),
  'no-such-hook': kind(400, 'InvalidBreakPointHook'),
  'not-enabled': kind(400, 'NotSupported'),
  'wrong-state': kind(400, 'NotSupported'),
  'stack-suspended': kind(400, 'NotSupported'),
  'missing-parameter': kind(400, 'UserParameterMissing'),
  'unknown-parameter': kind(400, 'UnknownUserParameter'),
  'not-deployable': kind(400, 'ResourceTypeUnavailable'),
  'missing-plugin': kind(400, 'ResourceTypeUnavailable'),
  'no-delegation': kind(400, 'AuthorizationFailure'),
  'dependency-cycle': kind(400, 'CircularDependencyException'),
  'unknown-version': kind(400, 'InvalidTemplateVersion'),
  unauthenticated: kind(401, 'HTTPUnauthorized'),
  'admin-only': kind(403, 'Forbidden'),
  forbidden: kind(403, 'Forbidden'),
  'no-such-route': kind(404, 'HTTPNotFound'),
  'no-such-container': kind(404, 'NotFound'),
  'no-such-version': kind(404, 'NotFound'),
  'no-such-type': kind(404, 'EntityNotFound'),
  'no-such-stack': kind(404, 'EntityNotFound'),
  'no-such-resource': kind(404, 'ResourceNotFound'),
  'no-such-event': kind(404, 'HTTPNotFound'),
  'no-such-output': kind(404, 'NotFound'),
  'no-such-snapshot': kind(404, 'NotFound'),
  'no-such-config': kind(404, 'NotFound'),
  'no-such-deployment': kind(404, 'NotFound'),
  'resource-not-made': kind(404, 'ResourceNotAvailable'),
  'takes-no-signals': kind(400, 'ResourceActionNotSupported'),
  'signal-refused': kind(400, 'NotSupported'),
  'bad-signal': kind(400, 'HTTPBadRequest'),
  'wrong-method': kind(405, 'HTTPMethodNotAllowed'),
  'stack-exists': kind(409, 'StackExists'),
  'stack-busy': kind(409, 'ActionInProgress'),
  protected: kind(409, 'StackProtected'),
  'damaged-state': INTERNAL_ERROR,
  'wrong-key': INTERNAL_ERROR,
  'state-moved': kind(503, 'HTTPServiceUnavailable'),
  'unwritable-state': kind(503, 'HTTPServiceUnavailable'),
  'read-only-state': kind(503, 'HTTPServiceUnavailable'),
  'service-busy': kind(503, 'HTTPServiceUnavailable'),
  'state-unreachable': kind(503, 'HTTPServiceUnavailable'),
  'cloud-unreachable': kind(503, 'HTTPServiceUnavailable'),
  'cloud-failed': kind(503, 'HTTPServiceUnavailable'),
  'no-answer': kind(503, 'HTTPServiceUnavailable'),
};

export const NO_DESCRIPTION = 'No description';
export const NO_OUTPUT_DESCRIPTION = 'No description given';
/** The id of a stack that is only previewed. */
export const NO_ID = 'None';

export function stackReason({ action, status, reason, brokenObject = [] }: StatusReport): string {
  if (status === 'FAILED' && brokenObject.length > 0) return `${inErrorReason(brokenObject)}\n${reason}`;
  if (reason || status === 'FAILED') return reason;
  return `Stack ${action} ${status === 'COMPLETE' ? 'completed successfully' : 'started'}`;
}

/** Tacker tries another zone if this line matches. It takes the last `-NUMBER` in it for a VDU's, so no id may be in it. */
function inErrorReason(way: NonNullable<StatusReport['brokenObject']>): string {
  const [outermost, ...inner] = way;
  const failed = `Resource ${outermost?.action} failed`;
  if (outermost?.action === 'UPDATE' && inner.length > 0)
    return `${failed}: resources.${outermost.name}: ${inErrorReason(inner)}`;
  const path = way.map(({ name }) => `resources.${name}`).join('.');
  return `${failed}: ResourceInError: ${path}: Went to status ERROR`;
}

export function resourceReason({ action, reason }: StatusReport): string {
  return reason || (action === 'INIT' ? '' : 'state changed');
}

export function hookReason(action: string, { name, cleared }: { name: string; cleared: boolean }): string {
  return cleared ? `Hook ${name} is cleared` : `${action} paused until Hook ${name} is cleared`;
}

export function restrictionReason(restricted: string): string {
  return `${restricted} is restricted for resource.`;
}

/** Makes Heat's text from a diagnostic's facts, if it has those that the text needs. */
type Wording = (facts: Readonly<Record<string, string | undefined>>, ours: string) => string | undefined;

/**
 * Heat's wording of an error, by code. Where clients match only a part of the text, Hearth's own message
 * follows Heat's.
 */
export const ERROR_WORDINGS: Partial<Record<DiagnosticCode, Wording>> = {
  'impossible-change': ({ parameter }, ours) =>
    parameter && `The following parameters are immutable and may not be updated: ${parameter}. ${ours}`,
  'unknown-version': (_facts, ours) => `The template version is invalid: ${ours}`,
  'signal-refused': ({ action }) => action && `Signal resource during ${action} is not supported.`,
  'unknown-region': ({ region }) =>
    region &&
    `Cannot establish connection to Heat endpoint at region "${region}" due to "public endpoint for orchestration service in ${region} region not found"`,
  'unknown-key': ({ region, key, path }) =>
    region && path === ''
      ? `Failed validating stack template using Heat endpoint at region "${region}" due to "ERROR: The template section is invalid: ${key}"`
      : undefined,
  'bad-substitute': ({ type, property, attribute }) =>
    property
      ? `Required property ${property} for facade ${type} missing in provider`
      : attribute && `Attribute ${attribute} for facade ${type} missing in provider`,
  'unknown-parameter'({ read, path, owner, output }, ours) {
    const cause = `The Parameter (${read}) was not provided.`;
    if (read && owner) return `Error in ${owner} output ${output}: ${cause}`;
    return read && path?.startsWith('resources.')
      ? `Property error: : ${path}: : ${cause} ${ours}`
      : undefined;
  },
};
