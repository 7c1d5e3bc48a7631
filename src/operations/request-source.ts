import type { StackRecord, StackRequest } from '../state/index.ts';
import type { StackInputs } from '../template/index.ts';
import type { Session } from './session/session.ts';
import { storedInputs } from './session/stored-stack.ts';

/** A request, or a way to make one from the inputs that the stack has at that moment, as `--existing` needs. */
export type RequestSource<R extends StackRequest = StackRequest> =
  R | ((stored: StackInputs | undefined) => Promise<R>);

export async function resolveRequest<R extends StackRequest>(
  session: Session,
  stack: StackRecord,
  source: RequestSource<R>,
): Promise<R> {
  return typeof source === 'function' ? source(await storedInputs(session, stack)) : source;
}
