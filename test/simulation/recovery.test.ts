import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { describe, expect, onTestFinished, test } from 'vitest';
import { Failure } from '../../src/document/index.ts';
import { listStacks, type Session } from '../../src/operations/index.ts';
import { recoverStack } from '../../src/recovery/index.ts';
import { findType } from '../../src/resources/index.ts';
import { otherMachine, recover, stackIdOf } from '../recovery/support.ts';
import { createWorld, errorCodesOf, type World } from '../support/world.ts';
import { generateStack, type Stack } from './generator.ts';
import { withGuest } from './guest.ts';
import { failingLast, up } from './run-schedule.ts';
import { Schedule } from './schedule.ts';
import { seeds } from './seeds.ts';

/** Builds the stack and updates it, with crashes, faults and perhaps a rollback on the way. */
async function liveThrough(seed: number, backups?: Session['backups']) {
  const world = withGuest(await createWorld({ sandbox: { seed } }));
  const schedule = new Schedule(world, seed);
  const [a, b] = [generateStack(seed, 0), generateStack(seed, 1)];
  const run =
    (stack: Stack, rollback = false) =>
    (session: Session) =>
      up(stack, rollback)({ ...session, backups });
  await schedule.unlucky('create', run(a));
  if (schedule.random() < 0.7) await schedule.lucky('create', run(a));
  await schedule.unlucky('update', schedule.random() < 0.3 ? run(failingLast(b), true) : run(b));
  await schedule.lucky('update', run(b));
  await world.clock.sleep(60_000);
  return { world, stack: b };
}

/** The cloud's ids, by resource. A relation, or what lives only in the state, has an id of Hearth's own. */
async function objectsOf(world: World) {
  const inCloud = new Set(world.sandbox?.objects().map(({ id }) => id));
  const resources = await world.resources('s');
  return Object.fromEntries(
    resources.filter(({ id }) => inCloud.has(id)).map(({ resource, id }) => [resource, id]),
  );
}

const isEmpty = (world: World) => world.sandbox?.objects().length === 0;

/** The resources at the top of the template that refer to one of `names`, at any distance, and those themselves. */
function withDependants({ template: { resources } }: Stack, names: readonly string[]) {
  const found = new Set(names.map((name) => name.split('/')[0]));
  for (const name of found) {
    for (const [other, definition] of Object.entries(resources))
      if (new RegExp(`"get_(resource|attr)":\\[?"${name}"`).test(JSON.stringify(definition)))
        found.add(other);
  }
  return found;
}

async function changedIn(world: World, { template, options }: Stack) {
  const { actions } = await world.plan('s', template, options);
  const isAlwaysReplaced = (name: string) =>
    findType(template.resources[name]?.type)?.planning?.alwaysReplaced;
  return Object.keys(actions).filter((name) => !isAlwaysReplaced(name));
}

async function emptyMachine(world: World) {
  const machine = withGuest(await otherMachine(world));
  onTestFinished(() => machine.close());
  return machine;
}

describe.each(seeds(2))('generated stack %i', (seed) => {
  test('is recovered from the cloud alone, but for the secrets that are named', async () => {
    const { world, stack } = await liveThrough(seed);
    const machine = await emptyMachine(world);
    const recovery = recover(machine, 's', stack.template, stack.options);
    if (isEmpty(world)) return expect(await errorCodesOf(recovery)).toEqual(['nothing-to-recover']);

    const { lostSecrets, missing, leftovers, warnings } = await recovery;
    expect(machine.writes).toEqual([]);
    expect({ missing, leftovers, warnings }).toEqual({ missing: [], leftovers: [], warnings: [] });
    expect(await objectsOf(machine)).toEqual(await objectsOf(world));
    const excepted = withDependants(
      stack,
      lostSecrets.map(({ resource }) => resource),
    );
    expect((await changedIn(machine, stack)).filter((name) => !excepted.has(name.split('/')[0]))).toEqual([]);

    if (seed % 2 === 0) {
      await machine.up('s', stack.template, { ...stack.options, ignoreExisting: false });
      expect(await changedIn(machine, stack)).toEqual([]);
    }
    await machine.down('s');
    expect(world.sandbox?.objects()).toEqual([]);
  });

  test('is recovered whole from a backup', async () => {
    const place = mkdtempSync(join(tmpdir(), 'hearth-backups-'));
    onTestFinished(() => rmSync(place, { recursive: true }));
    // A process that has crashed may fail to write its backup.
    const backups = { place, onFailure() {} };
    const { world, stack } = await liveThrough(seed, backups);
    const [resources, outputs] = [await world.resources('s'), await world.outputs('s')];

    // The state goes, and its key stays.
    await world.storage.database.deleteFrom('stacks').execute();
    await world.storage.database.deleteFrom('software_deployments').execute();
    expect(await listStacks(await world.session())).toEqual([]);
    const options = { inputs: async (stored) => stored, approve() {} };
    const { lostSecrets } = await world.command((session) =>
      recoverStack({ ...session, backups }, 's', options),
    );

    expect([lostSecrets, world.writes]).toEqual([[], []]);
    expect([await world.resources('s'), await world.outputs('s')]).toEqual([resources, outputs]);
    expect(await changedIn(world, stack)).toEqual([]);
    await world.down('s');
    expect(world.sandbox?.objects()).toEqual([]);
  });

  test('claims nothing of a stack with the same name and template', async () => {
    const { template, options } = generateStack(seed, 0);
    const first = withGuest(await createWorld({ sandbox: { seed } }));
    const second = await emptyMachine(first);
    await first.up('s', template, options);
    // The second stops halfway if it needs what only one stack can have, such as a key pair's name.
    await second.up('s', template, options).catch((error) => expect(error).toBeInstanceOf(Failure));

    for (const [own, other] of [
      [first, second],
      [second, first],
    ]) {
      if ((await listStacks(await own.session())).length === 0) continue;
      const machine = await emptyMachine(first);
      const stackId = await stackIdOf(own);
      const refusal = await recover(machine, 's', template, { ...options, stackId }).then(
        () => undefined,
        (error) => error.diagnostics[0].code,
      );
      // Two server groups with one given name cannot be told apart, and a stack may have no marked object.
      if (refusal) {
        expect(refusal).toMatch(/^(ambiguous-recovery|no-such-stack)$/);
        continue;
      }
      const [claimed, owned] = [await objectsOf(machine), await objectsOf(own)];
      expect(owned).toMatchObject(claimed);
      const isOnlyStack = (await listStacks(await other.session())).length === 0;
      if (isOnlyStack) expect(claimed).toEqual(owned);
    }
  });
});
