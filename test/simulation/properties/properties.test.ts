import { describe, expect, test } from 'vitest';
import { testWithCorpus } from '../../support/corpus-tests.ts';
import { seedRange } from '../seeds.ts';
import { type Property, tryProperty } from './index.ts';

/** Tries the seeds, and gives the situations that they met. */
async function expectToHold(property: Property, seeds: number[]) {
  const met: string[] = [];
  for (const seed of seeds) {
    const trial = await tryProperty(property, seed);
    expect(trial.violations, `npm run properties ${seed} ${property}`).toEqual([]);
    met.push(...trial.met);
  }
  return met;
}

test('nothing that held data disappears unless the plan marked it', async () => {
  expect(await expectToHold('losses', seedRange('0-14'))).toEqual(
    expect.arrayContaining(['volume lost', 'root disk lost', 'a colleague', 'stray 404s']),
  );
});

test('no secret shows, and no plain value is masked', async () => {
  expect(await expectToHold('secrecy', seedRange('20-31'))).toEqual(
    expect.arrayContaining(['a plan', 'hearth up', "the service's log"]),
  );
});

describe('a second up changes nothing', () => {
  test('on generated stacks', async () => {
    expect(await expectToHold('repeats', seedRange('0-14'))).toContain('update repeated');
  });

  testWithCorpus('on public templates', async () => {
    expect(await expectToHold('corpus', seedRange('100-112'))).toContain('create repeated');
  });
});
