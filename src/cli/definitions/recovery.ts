import { type Command, Option } from 'commander';
import { imports, requireStackOrProject } from './deployment.ts';
import { withJoinFlags } from './inventory.ts';
import { ANY_STACKS, backupsOption, holdingCommand, withCloudFlags, withParameterFlags } from './options.ts';

const commands = () => import('../commands/recovery.ts');

const RECOVER_EXAMPLES = `
Examples:
  hearth recover web -t web.yaml -e production.yaml     from the marks in the cloud
  hearth recover web --backups swift:hearth-backups     from the newest backup, secrets included
  hearth recover                                        every stack of hearth.yaml

Give the template and values that were last deployed.`;

export function defineRecovery(program: Command): void {
  const summary = 'rebuild a lost or stale state from the cloud and the backups';
  const recover = holdingCommand(program, 'recover', summary, ANY_STACKS)
    .option('--stack-id <id>', 'which stack is meant, if several have the name')
    .option('--from-backup <file>', 'start from this backup, in place of the newest')
    .addOption(new Option('--no-backup', 'start from no backup').conflicts('fromBackup'))
    .option('-y, --yes', 'do not ask for confirmation');
  withJoinFlags(withParameterFlags(recover))
    .optionsGroup('Inputs:')
    .option('-t, --template <file>', "the template (default: the backup's, or the state's)")
    .option('--import <resource=id>', "the id of a resource's object, if Hearth cannot find it", imports)
    .option('--import-env <resource=VARIABLE>', 'give the value of a generated secret', imports)
    .addHelpText('after', RECOVER_EXAMPLES)
    .hook('preAction', requireStackOrProject)
    .action(async (stack, flags) => (await commands()).recover(stack, flags));

  withCloudFlags(
    program
      .command('orphans')
      .description('list the cloud objects that Hearth made and that this state does not know'),
  ).action(async (flags) => (await commands()).orphans(flags));
}

export function defineStackTransfer(state: Command): void {
  holdingCommand(state, 'export', 'write one stack, encrypted, to a file that another state can import')
    .requiredOption('-o, --out <file>', 'the file to write')
    .option('--remove', 'then take the stack out of this state, and leave its objects')
    .action(async (stack, flags) => (await commands()).exportStack(stack, flags));
  withCloudFlags(state.command('import').description('add an exported stack to this state'))
    .argument('<file>', 'an export, or a backup')
    .option('--key-file <file>', "the key file of the state that it comes from (default: this state's)")
    .addOption(backupsOption())
    .action(async (file, flags) => (await commands()).importStack(file, flags));
}
