import { isIPv6 } from 'node:net';
import { type DiagnosticCode, Failure } from '../../document/index.ts';
import type { Session } from '../../operations/index.ts';
import type { GuestFlags } from '../flags.ts';

/** Long enough for a server to boot. */
const FIRST_CONTACT_MILLISECONDS = 300_000;

const TIME_OUTS: readonly DiagnosticCode[] = ['wait-timed-out', 'timed-out'];

const ADVICE =
  "Check the route from the servers' network to it, and any firewall between. Swift's transports need neither.";

/** Answers guests for the length of `work`, if the flags ask for that, and says so if none gets through. */
export async function whileListening<T>(
  sessions: readonly Session[],
  { listen, guestUrl }: GuestFlags,
  say: (line: string) => void,
  work: (sessions: readonly Session[]) => Promise<T>,
): Promise<T> {
  if (!listen) return work(sessions);
  const { listenForGuests } = await import('../../server/guests/listener.ts');
  const listener = await listenForGuests(sessions, { ...listen, url: guestUrl });
  const silence = `No guest has reached ${listener.url}.`;
  say(`Guests can call ${listener.url} until this run ends.`);
  if (isLoopback(listener.url))
    say('That is a loopback address, so only a guest on this machine can reach it.');
  const reminder = setTimeout(
    () => listener.wasReached() || say(`${silence} ${ADVICE}`),
    FIRST_CONTACT_MILLISECONDS,
  );
  try {
    return await work(sessions.map((session) => ({ ...session, guests: listener.guests })));
  } catch (error) {
    const hasWaited =
      error instanceof Failure && error.diagnostics.some(({ code }) => TIME_OUTS.includes(code));
    if (!hasWaited || listener.wasReached()) throw error;
    const cause = { severity: 'error', code: 'guests-cannot-reach', message: silence, hint: ADVICE } as const;
    throw new Failure([...error.diagnostics, cause]);
  } finally {
    clearTimeout(reminder);
    await listener.close();
  }
}

/** For a plan: the session that a run with these flags would have. Nothing listens. */
export function asIfListening(session: Session, { listen, guestUrl }: GuestFlags): Session {
  if (!listen) return session;
  const url = guestUrl ?? `http://${isIPv6(listen.host) ? `[${listen.host}]` : listen.host}:${listen.port}`;
  return { ...session, guests: { urls: { api: url, cfn: url }, isPassing: true } };
}

function isLoopback(url: string): boolean {
  return /^(localhost|127\.[\d.]+|\[::1\])$/.test(new URL(url).hostname);
}
