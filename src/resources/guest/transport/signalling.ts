import {
  type Dict,
  EMPTY_DICT,
  Failure,
  fail,
  isDict,
  parseJsonValue,
  type Value,
} from '../../../document/index.ts';
import type { ChannelUse, Context, GuestChannel } from '../../kit/index.ts';
import { deleteOwnContainer, openOwnContainer } from './containers.ts';
import { deleteLogin } from './domain-user.ts';
import { deleteHeatObject } from './heat-objects.ts';

/** How a guest sends its signals. */

export const SIGNAL_OBJECT = 'signal';

export const NO_ZAQAR = 'Hearth has no Zaqar transport. Any of the others works.';

const CHANNELS: Readonly<Record<string, GuestChannel>> = {
  CFN_SIGNAL: 'listener',
  TOKEN_SIGNAL: 'listener',
  TEMP_URL_SIGNAL: 'swift',
  HEAT_SIGNAL: 'domain',
};

interface SignalProps {
  readonly signal_transport: string;
}

export function signalChannels(
  { signal_transport }: SignalProps,
  use: Pick<ChannelUse<SignalProps>, 'during' | 'neededBy'>,
): ChannelUse<SignalProps>[] {
  const channel = CHANNELS[signal_transport];
  return channel ? [{ ...use, channel, key: 'signal_transport' }] : [];
}

export function refuseZaqar(props: SignalProps): { key: 'signal_transport'; reason: string } | undefined {
  return props.signal_transport === 'ZAQAR_SIGNAL'
    ? { key: 'signal_transport', reason: NO_ZAQAR }
    : undefined;
}

/** The temporary URL to which the object's guests write. */
export async function openSignalObject(context: Context, versioned: boolean): Promise<string> {
  const container = await openOwnContainer(context, versioned);
  const key = context.guests.credentials.password;
  return context.cloud.swift.temporaryUrl('PUT', [container, SIGNAL_OBJECT], key);
}

/** Deletes whatever was made in the cloud for the object's guests. */
export async function deleteHelpers(context: Context): Promise<void> {
  await deleteOwnContainer(context);
  await deleteHeatObject(context);
  await deleteLogin(context);
}

export function signalFields(body: Value): Dict {
  if (body === null) return EMPTY_DICT;
  return isDict(body) ? body : fail('bad-signal', 'A signal must be a JSON object.');
}

/** An empty text is a signal with nothing to say. */
export function parseSignal(text: string): Value {
  try {
    return text.trim() === '' ? null : parseJsonValue(text);
  } catch (error) {
    if (!(error instanceof Failure)) throw error;
    return fail('bad-signal', 'The signal is not JSON.');
  }
}
