import { STATUS_CODES } from 'node:http';
import { type Diagnostic, Failure, isError, locate } from '../document/index.ts';
import { ERROR_KINDS, type ErrorKind, INTERNAL_ERROR, INVALID_STACK } from './protocol.ts';
import type { Reply } from './route.ts';

export interface ApiError extends ErrorKind {
  readonly message: string;
}

/** What a client is told. Of a fault of our own, that is only where to look it up. */
export function describeError(error: unknown, requestId: string): ApiError {
  if (!(error instanceof Failure))
    return { ...INTERNAL_ERROR, message: `Hearth itself failed. Its log has the cause under ${requestId}.` };
  const errors = error.diagnostics.filter(isError);
  return {
    ...(ERROR_KINDS[errors[0]?.code ?? ''] ?? INVALID_STACK),
    message: errors.map(sentence).join('\n'),
  };
}

export function errorReply({ status, type, message }: ApiError): Reply {
  const title = STATUS_CODES[status];
  return {
    status,
    body: { code: status, title, explanation: message, error: { type, message, traceback: null } },
  };
}

function sentence({ message, span, hint }: Diagnostic): string {
  // A hint that names a command or a flag is for the command line.
  const advice = hint && !/hearth |--\w/.test(hint) ? hint : undefined;
  return [message, advice, span && `(${locate(span)})`].filter(Boolean).join(' ');
}
