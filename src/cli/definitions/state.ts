import type { Command } from 'commander';
import { databaseOption } from './options.ts';
import { withProjectOptions } from './project.ts';
import { defineStackTransfer } from './recovery.ts';

export function defineState(program: Command): void {
  const commands = () => import('../commands/state.ts');
  const state = program.command('state').description('move the state, back it up, or rotate its key');
  const command = (name: string, summary: string): Command =>
    withProjectOptions(state.command(name).description(summary))
      .addOption(databaseOption())
      .option('--sandbox', "use the sandbox's state")
      .option('--json', 'print the result as JSON');
  const destination = [
    '<destination>',
    "a PostgreSQL database's URL, or a folder; it must hold no state",
  ] as const;

  command('move', 'move the whole state, and disable the old copy')
    .argument(...destination)
    .action(async (to, flags) => (await commands()).move(to, flags));
  command('copy', 'copy the whole state as it is now, for a backup')
    .argument(...destination)
    .action(async (to, flags) => (await commands()).copy(to, flags));
  defineStackTransfer(state);
  command('reopen', 'enable the old copy of a moved state, if the new one is lost')
    .option('-y, --yes', 'do not ask for confirmation')
    .action(async (flags) => (await commands()).reopenMoved(flags));
  command('add-key', 'add a new key to the key file, and do not use it yet').action(async (flags) =>
    (await commands()).newKey(flags),
  );
  command('rotate-key', "encrypt everything with the key file's newest key").action(async (flags) =>
    (await commands()).rotate(flags),
  );
}
