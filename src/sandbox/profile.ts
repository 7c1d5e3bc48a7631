import type { Clock, HttpResponse, Transport } from '../openstack/index.ts';

/** How slow a cloud is. */
export interface Profile {
  readonly roundTripMilliseconds: number;
  /** For all services together. A second's worth may come at once, and any more are answered with 429. */
  readonly requestsPerSecond: number;
  /** The least and the most that a server takes to build. */
  readonly buildMilliseconds: readonly [least: number, most: number];
}

export const PROFILES = {
  far: { roundTripMilliseconds: 80, requestsPerSecond: 10, buildMilliseconds: [60_000, 180_000] },
} as const satisfies Record<string, Profile>;

const TOO_MANY: HttpResponse = {
  status: 429,
  headers: { 'content-type': 'text/plain', 'retry-after': '1' },
  body: 'Too Many Requests\n',
};

/** Puts the profile's distance, and its proxy that limits the rate, in front of a transport. */
export function withProfile(transport: Transport, profile: Profile, clock: Clock): Transport {
  const { roundTripMilliseconds, requestsPerSecond } = profile;
  const burst = Math.max(requestsPerSecond, 1);
  let allowance = burst;
  let counted = clock.now();

  function admits(): boolean {
    allowance = Math.min(burst, allowance + ((clock.now() - counted) / 1000) * requestsPerSecond);
    counted = clock.now();
    if (allowance < 1) return false;
    allowance--;
    return true;
  }

  return async (request) => {
    await clock.sleep(roundTripMilliseconds / 2);
    const response = admits() ? await transport(request) : TOO_MANY;
    await clock.sleep(roundTripMilliseconds / 2);
    return response;
  };
}
