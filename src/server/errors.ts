import { STATUS_CODES } from 'node:http';
import { type Diagnostic, Failure, isError, keysTo, locate } from '../document/index.ts';
import { ERROR_KINDS, ERROR_WORDINGS, type ErrorKind, INTERNAL_ERROR, INVALID_STACK } from './protocol.ts';
import { apiHint } from './remedies.ts';
import type { Reply } from './route.ts';

export interface ApiError extends ErrorKind {
  readonly message: string;
}

/**
 * Describes an error for a client. For a bug in Hearth, it gives only the request id under which the log has
 * the cause.
 */
export function describeError(error: unknown, requestId: string): ApiError {
  if (!(error instanceof Failure))
    return { ...INTERNAL_ERROR, message: `Hearth itself failed. Its log has the cause under ${requestId}.` };
  const errors = error.diagnostics.filter(isError);
  const kind = errors[0] && ERROR_KINDS[errors[0].code];
  return { ...(kind ?? INVALID_STACK), message: errorText(errors) };
}

export function errorReply({ status, type, message }: ApiError): Reply {
  const title = STATUS_CODES[status];
  return {
    status,
    body: { code: status, title, explanation: message, error: { type, message, traceback: null } },
  };
}

/**
 * Joins errors into one message. Heat reports only one error, so only the first gets Heat's wording, which
 * clients match.
 */
export function errorText(errors: readonly Diagnostic[]): string {
  return errors.map((error, index) => (index === 0 && heatsWording(error)) || sentence(error)).join('\n');
}

function heatsWording(error: Diagnostic): string | undefined {
  const { code, facts, span } = error;
  const path = code in ERROR_WORDINGS && span ? keysTo(span).slice(0, -1).join('.') : undefined;
  return ERROR_WORDINGS[code]?.({ ...facts, path }, sentence(error));
}

function sentence(error: Diagnostic): string {
  const { message, span } = error;
  return [message, apiHint(error), span && `(${locate(span)})`].filter(Boolean).join(' ');
}
