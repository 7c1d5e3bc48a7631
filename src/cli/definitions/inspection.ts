import type { Command } from 'commander';
import { SOLE_STACK, stackCommand, withCloudFlags } from './options.ts';

export function defineInspection(program: Command): void {
  const commands = () => import('../commands/inspection.ts');
  program.commandsGroup('Inspect:');

  withCloudFlags(program.command('list').description("list the project's stacks")).action(async (flags) =>
    (await import('../commands/list.ts')).list(flags),
  );
  stackCommand(program, 'show', "show a stack's status and parameters, or all about one resource", SOLE_STACK)
    .argument('[resource]', 'its address, such as web/0/server')
    .action(async (stack, resource, flags) => (await commands()).show(stack, resource, flags));
  stackCommand(program, 'resources', "list a stack's resources, nested ones included", SOLE_STACK).action(
    async (stack, flags) => (await commands()).resources(stack, flags),
  );
  stackCommand(program, 'events', 'list what has happened to a stack, oldest first', SOLE_STACK).action(
    async (stack, flags) => (await commands()).events(stack, flags),
  );
  stackCommand(program, 'outputs', "print a stack's outputs, secret ones included", SOLE_STACK)
    .argument('[name]', "print only this output's value, for scripts")
    .action(async (stack, name, flags) => (await commands()).outputs(stack, name, flags));
  program
    .command('types')
    .description('list the resource types, or describe one')
    .argument('[name]', 'a type, such as OS::Nova::Server')
    .option('--json', 'print the result as JSON')
    .action(async (name, flags) => (await import('../commands/types.ts')).types(name, flags));
}
