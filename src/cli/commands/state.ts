import {
  addKey,
  putNewestKeyInForce,
  reopen,
  stateLocation,
  type Transfer,
  transferState,
} from '../../operations/index.ts';
import type { StateLocation } from '../../store/index.ts';
import type { StateFlags } from '../flags.ts';
import { withSuggestedFlags } from '../output/suggestions.ts';
import { printJson, stdout } from '../output/terminal.ts';
import { placeOf } from './project.ts';
import { confirm } from './prompts.ts';

export async function move(destination: string, flags: StateFlags): Promise<void> {
  const done = await transferState(chosenState(flags), destination, false);
  report(
    flags,
    done,
    `Moved ${describe(done)}. From now on, name it with --database, HEARTH_HOME or the target's "database".`,
  );
}

export async function copy(destination: string, flags: StateFlags): Promise<void> {
  const done = await transferState(chosenState(flags), destination, true);
  report(flags, done, `Copied ${describe(done)}. The copy opens only with the key file, so keep that too.`);
}

export async function reopenMoved(flags: StateFlags & { readonly yes?: boolean }): Promise<void> {
  const done = await reopen(chosenState(flags), (label) =>
    confirm(
      `Use the state in ${label} again? It knows of nothing that was done since it was moved.`,
      undefined,
      flags,
    ),
  );
  report(flags, done, `The state in ${done.state} is open. Make sure that nobody uses another copy of it.`);
}

export async function newKey(flags: StateFlags): Promise<void> {
  const added = await addKey(chosenState(flags));
  const advice = withSuggestedFlags(
    'Give the file to all who share the state, then run "hearth state rotate-key".',
  );
  report(flags, added, `Added the key ${added.keyId} to ${added.keyFile}. ${advice}`);
}

export async function rotate(flags: StateFlags): Promise<void> {
  const done = await putNewestKeyInForce(chosenState(flags));
  const advice = 'Only earlier backups and saved plans need the keys before it.';
  report(
    flags,
    done,
    `The key ${done.keyId} is in force. Values encrypted anew: ${done.resealed}. ${advice}`,
  );
}

/** The state that any other command would use here, the project's target included. */
function chosenState(flags: StateFlags): StateLocation {
  const isNamedOutright = flags.database !== undefined && !flags.target;
  const { database, sandbox } = isNamedOutright ? flags : placeOf(undefined, flags).flags;
  return stateLocation({ database, sandbox, env: process.env });
}

function describe({ from, to, rows }: Transfer): string {
  return `the state (stacks: ${rows.stacks}, resources: ${rows.resources}) from ${from} to ${to}`;
}

function report({ json }: StateFlags, data: object, text: string): void {
  if (json) printJson(data);
  else stdout.line(text);
}
