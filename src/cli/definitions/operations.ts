import type { Command } from 'commander';
import { withApplyFlags } from './deployment.ts';
import { holdingCommand, runCommand, stackCommand } from './options.ts';

const RESOURCE = 'its name or, in a nested stack, its path, such as web/0/server';
const SHOW_SECRETS = "include hidden parameters, generated secrets and the files' text";

export function defineOperations(program: Command): void {
  const commands = () => import('../commands/operations.ts');
  const guests = () => import('../commands/guests.ts');
  program.commandsGroup('Operate:');

  runCommand(
    program,
    'check',
    'check the health of each resource; the next "up" replaces those that fail',
  ).action(async (stack, flags) => (await commands()).check(stack, flags));
  holdingCommand(program, 'mark-unhealthy', 'mark a resource for the next "up" to replace')
    .argument('<resource>', RESOURCE)
    .option('--reason <text>', "the reason, for the stack's events")
    .option('--reset', 'mark the resource as healthy again')
    .action(async (stack, resource, flags) => (await commands()).markUnhealthy(stack, resource, flags));
  runCommand(program, 'suspend', "suspend a stack's servers").action(async (stack, flags) =>
    (await commands()).suspend(stack, flags),
  );
  runCommand(program, 'resume', 'resume a suspended stack').action(async (stack, flags) =>
    (await commands()).resume(stack, flags),
  );
  stackCommand(program, 'cancel', 'stop a run that is in progress in another process')
    .option('--rollback', 'also go back to the last good state')
    .action(async (stack, flags) => (await commands()).cancel(stack, flags));
  stackCommand(program, 'clear-hook', 'continue a resource that is paused at a hook')
    .argument('<resource>', RESOURCE)
    .action(async (stack, resource, flags) => (await commands()).clear(stack, resource, flags));
  runCommand(program, 'signal', "signal a scaling policy, a wait condition's handle or a deployment")
    .argument('<resource>', RESOURCE)
    .argument('[json]', "the signal's body", '')
    .action(async (stack, resource, text, flags) => (await guests()).signal(stack, resource, text, flags));
  stackCommand(program, 'metadata', "print a resource's metadata, as JSON")
    .argument('<resource>', RESOURCE)
    .option('--show-secrets', "include hidden parameters, deployments and the guest's credentials")
    .action(async (stack, resource, flags) => (await guests()).metadata(stack, resource, flags));
  holdingCommand(program, 'protect', 'forbid deleting or replacing a stack, or one resource')
    .argument('[resource]', RESOURCE)
    .action(async (stack, resource, flags) => (await commands()).protect(stack, resource, true, flags));
  holdingCommand(program, 'unprotect', 'allow deleting or replacing it again')
    .argument('[resource]', RESOURCE)
    .action(async (stack, resource, flags) => (await commands()).protect(stack, resource, false, flags));
  stackCommand(program, 'export', "print a stack's state as JSON")
    .option('--show-secrets', SHOW_SECRETS)
    .action(async (stack, flags) => (await commands()).exportAll(stack, flags));
  holdingCommand(program, 'abandon', 'export a stack and forget it, leaving its objects in the cloud')
    .option('--show-secrets', SHOW_SECRETS)
    .option('-y, --yes', 'do not ask for confirmation')
    .action(async (stack, flags) => (await commands()).abandon(stack, flags));
  defineSnapshots(
    program.command('snapshot').description("save and restore copies of a stack's servers and volumes"),
  );
}

function defineSnapshots(group: Command): void {
  const commands = () => import('../commands/snapshots.ts');
  const named = (name: string, summary: string): Command =>
    runCommand(group, name, summary).argument('<name>', "the snapshot's name");

  named('create', 'save a snapshot').action(async (stack, name, flags) =>
    (await commands()).create(stack, name, flags),
  );
  stackCommand(group, 'list', "list a stack's snapshots").action(async (stack, flags) =>
    (await commands()).list(stack, flags),
  );
  withApplyFlags(named('restore', 'restore the stack from a snapshot')).action(async (stack, name, flags) =>
    (await commands()).restore(stack, name, flags),
  );
  named('delete', 'delete a snapshot and its copies').action(async (stack, name, flags) =>
    (await commands()).remove(stack, name, flags),
  );
}
