import { join } from 'node:path';
import { expect, test } from 'vitest';
import { Failure } from '../../src/document/index.ts';
import { readOutputs } from '../../src/operations/index.ts';
import { deployStack } from '../support/requests.ts';
import { createWorld } from '../support/world.ts';
import { created, type Outcome, readCases } from '../template/cases.ts';

/** Model-written stacks of the types that live in the state, with what Heat 19 made of each. */
const cases = readCases(join(import.meta.dirname, 'cases'), (file) => file === 'heat-types.jsonl');

async function create(inputs): Promise<Outcome> {
  const world = await createWorld();
  let stage = 'validate';
  const approve = () => {
    stage = 'create';
  };
  try {
    await world.command((session) => deployStack(session, { name: 'test', inputs: () => inputs, approve }));
  } catch (error) {
    if (!(error instanceof Failure)) throw error;
    return { stage };
  }
  const outputs = await readOutputs(await world.session(), 'test');
  const failing = outputs.filter(({ errors }) => errors.length > 0).map(({ name }) => name);
  return created(new Map(outputs.map(({ name, value }) => [name, value])), failing);
}

/** Heat fails these halfway. The plan knows what one Value hands to another, and refuses them up front. */
const REFUSED_SOONER = ['value-71', 'value-72', 'value-73', 'value-76', 'value-77'];

test.each(cases)('$id', async ({ id, inputs, expected }) => {
  expect(await create(inputs)).toEqual(REFUSED_SOONER.includes(id) ? { stage: 'validate' } : expected);
});
