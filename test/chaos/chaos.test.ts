import { expect, test } from 'vitest';
import { hearthBin } from '../support/cli.ts';
import { hasPostgres } from '../support/postgres.ts';
import { runChaos } from './chaos.ts';

test.skipIf(!hasPostgres)(
  'every operation ends well, though workers are killed and frozen and the database crashes',
  async () => {
    expect(await runChaos({ hearth: hearthBin, stacks: 18, rounds: 1 })).toMatchObject({
      stacks: 18,
      blows: 3,
    });
  },
  300_000,
);
