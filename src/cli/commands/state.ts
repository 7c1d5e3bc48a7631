import { addKey, putNewestKeyInForce, statePlace, type Transfer, transferState } from '../../stacks/index.ts';
import type { StatePlace } from '../../store/index.ts';
import type { StateFlags } from '../definitions/state.ts';
import { printJson, stdout } from '../output/terminal.ts';

export async function move(destination: string, flags: StateFlags): Promise<void> {
  const done = await transferState(placeOf(flags), destination, false);
  report(flags, done, `Moved ${describe(done)}. From now on, name it with --database or HEARTH_HOME.`);
}

export async function copy(destination: string, flags: StateFlags): Promise<void> {
  const done = await transferState(placeOf(flags), destination, true);
  report(flags, done, `Copied ${describe(done)}. The copy opens only with the key file, so keep that too.`);
}

export async function newKey(flags: StateFlags): Promise<void> {
  const added = await addKey(placeOf(flags));
  const advice = 'Give the file to all who share the state, then run "hearth state rotate-key".';
  report(flags, added, `Added the key ${added.keyId} to ${added.keyFile}. ${advice}`);
}

export async function rotate(flags: StateFlags): Promise<void> {
  const done = await putNewestKeyInForce(placeOf(flags));
  const advice = 'Only earlier backups and saved plans need the keys before it.';
  report(
    flags,
    done,
    `The key ${done.keyId} is in force. Values encrypted anew: ${done.resealed}. ${advice}`,
  );
}

function placeOf(flags: StateFlags): StatePlace {
  return statePlace({ ...flags, env: process.env });
}

function describe({ from, to, rows }: Transfer): string {
  return `the state (stacks: ${rows.stacks}, resources: ${rows.resources}) from ${from} to ${to}`;
}

function report({ json }: StateFlags, data: object, text: string): void {
  if (json) printJson(data);
  else stdout.line(text);
}
