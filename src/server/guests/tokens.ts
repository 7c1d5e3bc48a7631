import { fail } from '../../document/index.ts';
import type { GuestResource } from '../../operations/index.ts';
import { asObject } from '../../state/index.ts';
import type { Call } from '../route.ts';
import {
  admit,
  admitByHeatCredential,
  type GuestCall,
  isGuestCredential,
  isSameSecret,
  refuseReach,
} from './admission.ts';

/** The guest whose `X-Auth-Token` is one that Hearth issued. */
export async function issuedTokenGuest(call: GuestCall): Promise<GuestResource> {
  const given = String(call.headers['x-auth-token']);
  const guest = await admit(call, given, ({ token }) => isSameSecret(given, token));
  return guest ?? fail('unauthenticated', 'The token is not valid, or its resource is gone.');
}

/** The guest whose token this is, be it Hearth's or that of a user in the stack domain. `undefined` for anyone else. */
export async function tokenGuest(call: Call): Promise<GuestResource | undefined> {
  const token = call.headers['x-auth-token'];
  if (typeof token !== 'string' || token === '') return undefined;
  if (isGuestCredential(token)) return issuedTokenGuest(call);
  const { user, project } = (await call.service.callers.identify(token)).token;
  return (
    (await admit(call, user.name, (_credentials, { notes }) => notes?.userId === user.id)) ??
    admitByHeatCredential(call, user.id, ({ projectId }) => projectId === project.id)
  );
}

/** Refuses a guest whose path names any resource but its own. */
export function requireOwnPath({ params }: GuestCall, guest: GuestResource): GuestResource {
  const { view, record } = guest;
  const { projectId, heatCredential } = asObject(record)?.notes ?? {};
  const projects = [view.session.cloud.identity.projectId, projectId, heatCredential?.projectId];
  const isOwnStack = projects.includes(params.project) && params.stack === view.name && params.id === view.id;
  return isOwnStack && params.resource === record.name ? guest : refuseReach();
}
