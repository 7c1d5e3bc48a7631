import { afterAll, beforeAll, expect, test } from 'vitest';
import { dict, Failure } from '../../src/document/index.ts';
import { listStacks, readOutputs, showStack } from '../../src/operations/index.ts';
import { deployStack } from '../support/requests.ts';
import { createWorld, type World } from '../support/world.ts';
import { type Case, created, type Outcome, ROOT_TEMPLATE, recordedCases } from './cases.ts';

const cases = recordedCases();

let world: World;
beforeAll(async () => {
  world = await createWorld({ manual: true });
});
afterAll(() => world.close());

const exists = async () => (await world.command(listStacks)).length > 0;

async function create({ inputs, showsParameters }: Case): Promise<Outcome> {
  const request = { name: 'test', inputs: () => inputs, approve() {}, rollback: false, ignoreExisting: true };
  try {
    await world.command((session) => deployStack(session, request));
  } catch (error) {
    if (!(error instanceof Failure)) throw error;
    return { stage: (await exists()) ? 'create' : isUnreadable(error) ? 'parse' : 'validate' };
  }
  const outputs = await world.command((session) => readOutputs(session, 'test'));
  const shown = showsParameters ? await world.command((session) => showStack(session, 'test')) : undefined;
  return created(
    new Map(outputs.map(({ name, value }) => [name, value])),
    outputs.filter(({ errors }) => errors.length > 0).map(({ name }) => name),
    shown && dict(shown.parameters),
    world.cloud.identity.projectId,
  );
}

function isUnreadable({ diagnostics: [first] }: Failure) {
  return first?.span?.source.name === ROOT_TEMPLATE && ['yaml-syntax', 'not-a-template'].includes(first.code);
}

async function outcomeOf(each: Case): Promise<Outcome> {
  try {
    return await create(each);
  } finally {
    if (await exists()) await world.down('test');
  }
}

test.each(cases.filter(({ isHeatBug }) => !isHeatBug).map((each) => [each.id, each] as const))(
  '%s',
  async (_, each) => {
    expect(await outcomeOf(each)).toEqual(each.expected);
  },
);
