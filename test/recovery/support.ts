import { listStacks } from '../../src/operations/index.ts';
import { recoverStack } from '../../src/recovery/index.ts';
import { memoryStorage } from '../../src/store/index.ts';
import { type Document, inputsOf, type RunOptions, World } from '../support/world.ts';

/** Another machine with the same login, and an empty state. */
export async function otherMachine({ clock, settings, transport, cloud, sandbox }: World) {
  return new World(clock, settings, transport, cloud, await memoryStorage(), sandbox);
}

/** Approves whatever is found. */
export function recover(world: World, name: string, template: Document, options: RunOptions = {}) {
  const imports = new Map(Object.entries(options.imports ?? {}));
  const inputs = async () => inputsOf(template, options);
  return world.command((session) =>
    recoverStack(session, name, { approve() {}, ...options, imports, inputs }),
  );
}

export async function stackIdOf(world: World) {
  const [{ id }] = await listStacks(await world.session());
  return id;
}
