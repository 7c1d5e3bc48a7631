import { hasCorpus, NO_CORPUS } from '../../support/corpus.ts';
import { seedRange } from '../seeds.ts';
import { CORPUS } from './corpus.ts';
import { PROPERTIES, type Property, tryProperty } from './index.ts';

const SEEDS_SHOWN = 8;

const [range = '0-2999', ...named] = process.argv.slice(2);
const seeds = range.split(',').flatMap(seedRange);
const unknown = named.filter((name) => !(name in PROPERTIES));
if (seeds.length === 0 || unknown.length > 0) {
  console.error(`Usage: npm run properties -- [SEEDS [${Object.keys(PROPERTIES).join('|')}]...]`);
  process.exit(2);
}

let hasFailed = false;
for (const property of named.length > 0 ? named : Object.keys(PROPERTIES)) {
  if (property === 'corpus' && !hasCorpus) {
    console.log(`\ncorpus: skipped, as it ${NO_CORPUS}`);
    continue;
  }
  const own = property === 'corpus' ? seeds.filter((row) => row < CORPUS.length) : seeds;
  if ((await report(property as Property, own)) > 0) hasFailed = true;
}
process.exitCode = hasFailed ? 1 : 0;

/** Prints what the seeds met and what they found, and gives the number that failed. One seed prints its story. */
async function report(property: Property, seeds: number[]) {
  const started = process.cpuUsage();
  const met = new Map<string, number>();
  const causes = new Map<string, { detail: string; seeds: Set<number> }>();
  let failures = 0;
  for (const seed of seeds) {
    const trial = await tryProperty(property, seed);
    if (seeds.length === 1) console.log(trial.log.join('\n'));
    if (trial.hasFailed) failures++;
    for (const situation of trial.met) met.set(situation, (met.get(situation) ?? 0) + 1);
    for (const { cause, detail } of trial.violations) {
      const known = causes.get(cause) ?? { detail, seeds: new Set() };
      known.seeds.add(seed);
      causes.set(cause, known);
    }
  }

  const { user, system } = process.cpuUsage(started);
  const seconds = Math.round((user + system) / 1e6);
  console.log(`\n${property}: ${failures} of ${seeds.length} seeds failed, in ${seconds} s of CPU`);
  for (const [situation, count] of [...met].sort()) console.log(`${String(count).padStart(6)} ${situation}`);
  for (const [cause, { detail, seeds }] of causes) {
    const shown = [...seeds].slice(0, SEEDS_SHOWN).join(',');
    console.log(`FAILED ${cause} (${seeds.size} in all: ${shown})\n       ${detail}`);
  }
  return failures;
}
