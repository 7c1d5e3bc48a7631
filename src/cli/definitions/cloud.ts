import type { Command } from 'commander';
import { osCloudOption } from './options.ts';
import { withProjectFlags } from './project.ts';

export function defineCloudAccess(program: Command): void {
  program.commandsGroup('Your cloud:');
  withProjectFlags(program.command('logout').description('revoke and delete the token kept from a sign-on'))
    .addOption(osCloudOption())
    .action(async (flags) => (await import('../commands/logout.ts')).logout(flags));
}
