import { type GuestResource, redactingErrors, sendSignal } from '../../operations/index.ts';
import { parseSignal } from '../../resources/index.ts';
import type { HeatCredential } from '../../state/index.ts';
import { objectTypeOf } from '../../tree/index.ts';
import { noteStack } from '../audit.ts';
import type { Reply } from '../route.ts';
import {
  admit,
  admitByHeatCredential,
  type GuestCall,
  isGuestCredential,
  isSameSecret,
  refuseReach,
  refuseSignature,
} from './admission.ts';
import { readSignature } from './signatures.ts';

/**
 * Delivers a signal to its resource. Every signal comes through here, however its sender was authenticated.
 */
export async function deliver(call: GuestCall, subject: GuestResource): Promise<Reply> {
  const { service, text, logged = {} } = call;
  const { view, record } = subject;
  noteStack(call, view);
  Object.assign(logged, { action: 'resource:signal', guest: logged.userId ? undefined : record.address });
  const wasTaken = await redactingErrors(view.session, () => sendSignal(subject, parseSignal(text)));
  if (wasTaken && objectTypeOf(record)?.scalingPolicy) await service.intake?.adjust(view.root.record.id);
  return { body: null };
}

/**
 * Delivers a signal that was sent to a URL from `Guests.signedUrl`, or from Heat. The URL's path ends with the resource's
 * ARN.
 */
export async function deliverToUrl(call: GuestCall): Promise<Reply> {
  const { query, params } = call;
  const given = query.get('Signature') ?? '';
  const accessKey = query.get('AWSAccessKeyId') ?? '';
  const isHeatsUrl = ({ secretKey, signature }: HeatCredential): boolean =>
    secretKey
      ? readSignature(call, query).isSignedWith(secretKey)
      : !!signature && isSameSecret(given, signature);
  const guest = isGuestCredential(accessKey)
    ? await admit(call, accessKey, ({ signature }) => isSameSecret(given, signature))
    : await admitByHeatCredential(call, accessKey, isHeatsUrl);
  if (!guest) refuseSignature();
  if (!params['*']?.endsWith(`/${guest.view.id}/resources/${guest.record.name}`)) refuseReach();
  return deliver(call, guest);
}
