import type { Command } from 'commander';

export function defineInit(program: Command): void {
  program
    .commandsGroup('Start:')
    .command('init')
    .description('start a project, or write the hearth.yaml for the templates that a folder has')
    .argument('[folder]', 'where the project goes', '.')
    .option('--json', 'print the names of the files as JSON')
    .action(async (folder, flags) => (await import('../commands/init.ts')).init(folder, flags));
}
