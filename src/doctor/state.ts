import { accessSync, constants, existsSync } from 'node:fs';
import { dirname } from 'node:path';
import { Failure, fail } from '../document/index.ts';
import {
  checkWritable,
  openExistingStorage,
  type StateLocation,
  StateReader,
  Store,
} from '../store/index.ts';
import { attempt, type Finding } from './finding.ts';

const area = 'state';

/** @param project The key of the project whose stacks to read, if the login worked. */
export async function checkState(place: StateLocation, project: string | undefined): Promise<Finding[]> {
  const storage = await openExistingStorage(place).catch((error: unknown) => {
    if (error instanceof Failure && error.diagnostics[0]?.code === 'no-state') return undefined;
    throw error;
  });
  if (!storage) {
    if (!place.url) requireWritable(place.folder);
    const message = `There is no state in ${place.url ? 'the database' : place.folder} yet. The first "up" makes it.`;
    return [{ area, status: 'ok', message }];
  }
  try {
    const key = project && ((await new StateReader(storage).storedProjectKey(project)) ?? project);
    const stacks = key === undefined ? undefined : await new Store(storage, key).stacks();
    const holding = stacks ? ` Stacks of this project: ${stacks.length}.` : '';
    const opens: Finding = { area, status: 'ok', message: `The state in ${storage.label} opens.${holding}` };
    return [opens, ...(await attempt(area, async () => checkWritable(storage).then(() => [])))];
  } finally {
    await storage.close();
  }
}

/** The nearest folder that exists must let the rest of the path be made. */
function requireWritable(folder: string): void {
  if (!existsSync(folder)) {
    requireWritable(dirname(folder));
    return;
  }
  try {
    accessSync(`${folder}/`, constants.W_OK);
  } catch {
    fail(
      'unwritable-state',
      `No state can be made, because ${folder} is not a folder that you can write to.`,
      {
        hint: 'Name another folder with HEARTH_HOME.',
      },
    );
  }
}
