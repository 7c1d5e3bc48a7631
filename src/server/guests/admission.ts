import { createHash, timingSafeEqual } from 'node:crypto';
import { fail } from '../../document/index.ts';
import { credentialsOf, recordKeyFor, recordKeyIn } from '../../engine/index.ts';
import { type GuestResource, type Session, StackView } from '../../operations/index.ts';
import type { GuestCredentials } from '../../resources/index.ts';
import type { HeatCredential, ObjectRecord } from '../../state/index.ts';
import type { RootStack, StateReader } from '../../store/index.ts';
import { placeWithId } from '../locate.ts';
import type { MemoryClaim } from '../memory.ts';
import type { Call } from '../route.ts';

/** Whatever answers guests: the service, or a command for as long as it runs. */
export interface GuestHost {
  readonly stateReader: StateReader;
  sessionOf(root: RootStack, claim: MemoryClaim | undefined): Promise<Session>;
  /** `undefined` if nothing stays running to act on a signal. */
  readonly intake: { adjust(stackId: string): Promise<void> } | undefined;
}

export interface GuestCall extends Omit<Call, 'service'> {
  readonly service: GuestHost;
}

export function isGuestCredential(text: unknown): text is string {
  return typeof text === 'string' && recordKeyIn(text) !== undefined;
}

/**
 * Finds the one object that a guest's credential gives access to.
 * @param claim An access key, a token or a user's name, each of which names an object.
 * @param isProven Checks the request against the object's own credentials.
 */
export function admit(
  call: GuestCall,
  claim: string,
  isProven: (credentials: GuestCredentials, record: ObjectRecord) => boolean,
): Promise<GuestResource | undefined> {
  return admitTo(call, recordKeyIn(claim), (record) => isProven(credentialsOf(record), record));
}

/**
 * Finds the one adopted object that a credential of Heat's gives access to.
 * @param claim An access key or a user's id.
 */
export function admitByHeatCredential(
  call: GuestCall,
  claim: string,
  isProven: (credential: HeatCredential) => boolean,
): Promise<GuestResource | undefined> {
  return admitTo(
    call,
    recordKeyFor(claim),
    ({ notes }) => notes?.heatCredential?.id === claim && isProven(notes.heatCredential),
  );
}

async function admitTo(
  call: GuestCall,
  key: string | undefined,
  isProven: (record: ObjectRecord) => boolean,
): Promise<GuestResource | undefined> {
  const host = call.service;
  const [{ record } = {}] = key ? await host.stateReader.resourcesBy('key', key) : [];
  if (record?.kind !== 'object' || !isProven(record)) return undefined;
  const place = await placeWithId(host, record.parentId);
  if (!place) return undefined;
  const session = await host.sessionOf(place.root, call.claim);
  session.secrets.addRecord(record);
  return { view: new StackView(session, host.stateReader, place.root, place.owners), record };
}

/** Compares secrets in constant time, so that the time reveals nothing about a guess. */
export function isSameSecret(given: string, known: string): boolean {
  const digest = (text: string): Buffer => createHash('sha256').update(text).digest();
  return timingSafeEqual(digest(given), digest(known));
}

export function refuseSignature(): never {
  return fail('forbidden', 'The signature does not match, or its resource is gone.');
}

export function refuseReach(): never {
  return fail('forbidden', "A guest's credential is good for its own resource only.");
}
