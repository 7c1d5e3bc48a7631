import type { Command } from 'commander';
import { holdingCommand, withCloudFlags, withParameterFlags } from './options.ts';
import { defineRecovery } from './recovery.ts';

/** The commands that change a stack's records and leave the cloud alone. */
export function defineRecordCommands(program: Command): void {
  holdingCommand(
    program,
    'move',
    'rename a resource or move it to a nested stack, without changing the cloud',
  )
    .argument('<from>', 'its address, such as server or web/0/server')
    .argument('<to>', 'its address in the new template')
    .action(async (stack, from, to, flags) =>
      (await import('../commands/operations.ts')).move(stack, from, to, flags),
    );
  const adopt = withCloudFlags(
    program.command('adopt').description('take over a stack that Heat has built, and change nothing'),
  )
    .argument('[stack]', 'its name or id in Heat')
    .option('--from-heat', "read it from the cloud's Heat")
    .option('--heat-url <url>', 'read it from the Heat API at this URL')
    .option('--all-projects', "as an administrator: every project's stacks, for the service")
    .option('--config <file>', "with --all-projects: the service's configuration, to use Heat's trusts")
    .option('--dry-run', 'report what would happen to each stack, and store nothing')
    .option('-y, --yes', 'do not ask for confirmation');
  withParameterFlags(adopt)
    .option('-t, --template <file>', "your own copy of the template, in place of Heat's")
    .action(async (stack, flags) => {
      if (!flags.fromHeat && !flags.heatUrl) adopt.error('error: add --from-heat, or --heat-url');
      if (flags.config && !flags.allProjects) adopt.error('error: --config goes with --all-projects');
      if (!stack && !flags.allProjects) adopt.error('error: name a stack, or add --all-projects');
      if (!stack && (flags.template || flags.parameter || flags.parameterEnv || flags.parameterFile))
        adopt.error('error: a template or a value is for one stack, so name it');
      await (await import('../commands/adopt.ts')).adopt(stack, flags);
    });

  defineRecovery(program);

  program.commandsGroup('Editors and shells:');
}
