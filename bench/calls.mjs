// How many calls Hearth makes, and how long it takes on a slow cloud. Time is simulated, so load does not matter.
import { join } from 'node:path';
import { checkout, importTypeScript, readings, timesAsMuch } from './measure.mjs';

const WEB_EXAMPLE = join(checkout, 'examples/web');
const FLEETS = [50, 500];
const FAR = { servers: 200, requestsPerSecond: 10 };
const BUILD_SECONDS = [
  [4, 8],
  [10, 20],
  [60, 180],
];

/** Each run has another seed, and so other build times. */
async function forSeeds(runs, measure) {
  const results = [];
  for (let seed = 0; seed < runs; seed++) results.push(await measure(seed));
  return results;
}

export async function* measure({ runs }) {
  const load = await importTypeScript('test/support/cloud-load.ts');

  for (const seconds of BUILD_SECONDS) {
    const buildMilliseconds = seconds.map((limit) => limit * 1000);
    const profile = { roundTripMilliseconds: 80, requestsPerSecond: 1000, buildMilliseconds };
    const builds = await forSeeds(runs, (seed) => load.buildWebExample(WEB_EXAMPLE, { seed, profile }));
    const work = `Nova reads for the web example, if a server takes ${seconds.join(' to ')} s`;
    yield readings(
      work,
      builds.map(({ novaReads }) => novaReads),
      'calls',
    );
    yield readings(
      'The same, simulated time',
      builds.map((build) => build.seconds),
      's',
    );
  }

  for (const count of FLEETS) {
    const { length } = await load.repeatUp(count);
    yield readings(`An unchanged \`up\` of ${count} servers with ports and volumes`, [length], 'calls');
  }

  const rounds = await forSeeds(runs, async (seed) => ({
    ...(await load.buildServers(FAR.servers, { seed, profile: 'far' })),
    floor: await load.floorOfServers(FAR.servers, { seed, profile: 'far' }, FAR.requestsPerSecond),
  }));
  const pairs = rounds.map(({ seconds, floor }) => [seconds, floor]);
  yield timesAsMuch(`${FAR.servers} servers on a far cloud, beside the floor`, pairs);
  yield readings(
    'The same, requests',
    rounds.map(({ requests }) => requests),
    'calls',
  );
  yield readings(
    'The same, refused',
    rounds.map(({ refused, requests }) => (100 * refused) / requests),
    '%',
  );
}
