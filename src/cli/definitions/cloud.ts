import type { Command } from 'commander';
import { osCloudOption, withCloudFlags } from './options.ts';
import { withProjectFlags } from './project.ts';

export function defineCloudAccess(program: Command): void {
  program.commandsGroup('Your cloud:');
  withCloudFlags(
    program
      .command('doctor')
      .description('check the login, the cloud and the state, and say what will not work'),
  ).action(async (flags) => (await import('../commands/doctor.ts')).doctor(flags));
  withProjectFlags(program.command('logout').description('revoke and delete the saved login token'))
    .addOption(osCloudOption())
    .action(async (flags) => (await import('../commands/logout.ts')).logout(flags));
}
