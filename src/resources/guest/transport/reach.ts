import type { Remedy } from '../../../document/index.ts';
import type { ObjectRecord } from '../../../state/index.ts';
import type { GuestService } from '../../kit/index.ts';

/** Says why a server's guest would never fetch a deployment from `service`, if it would not. */
export function unreachableGuest(
  { address, notes = {} }: ObjectRecord,
  { urls, isPassing }: GuestService,
): { readonly message: string; readonly remedy: Remedy } | undefined {
  const { isCutOff, heatCredential, listener } = notes;
  if (isCutOff) {
    const message = `The guest of "${address}" polls nothing that Hearth can answer.`;
    return { message, remedy: { action: 'replace-unreachable-server' } };
  }
  // A guest that logs in to Keystone has no `listener`, and only the service takes its token.
  if (!heatCredential || (urls && (!isPassing || listener === urls.cfn))) return undefined;
  const message = `The guest of "${address}" polls Heat's address, where this run does not answer.`;
  return { message, remedy: { action: 'take-heats-address' } };
}
