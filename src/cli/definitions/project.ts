import type { Command } from 'commander';
import { projectFile } from '../project-file.ts';

/** A hook for the commands that read a model: without `-b`, it is the project's. */
export async function useProjectModel(_parent: Command, command: Command): Promise<void> {
  const flags = command.opts();
  if (flags.inventoryBaseUri !== undefined || !projectFile(flags)) return;
  const { openProject } = await import('../commands/project.ts');
  command.setOptionValue('inventoryBaseUri', openProject(flags)?.inventory);
}

/** For a command that reads the project for itself. */
export function withProjectOptions(command: Command): Command {
  return command
    .option('--target <name>', "one of the project's targets, such as staging (default: HEARTH_TARGET)")
    .option('--project <file>', 'the project (default: the nearest hearth.yaml)')
    .option('--no-project', 'ignore any hearth.yaml');
}

/** The description of a stack argument that may be left out where the project has only one. */
export const SOLE_STACK_HELP = "the stack's name (default: the only one of hearth.yaml)";

export function withProjectFlags(command: Command): Command {
  return withProjectOptions(command).hook('preAction', async () => {
    const flags = command.opts();
    const [first] = command.registeredArguments;
    const hasDefault = first?.description === SOLE_STACK_HELP;
    if (hasDefault && command.args.length === 0) {
      const sole = (await import('../commands/project.ts')).soleStack(flags);
      command.processedArgs[0] = sole ?? command.error("error: missing required argument 'stack'");
    }
    // Any other command that can do without its first argument reads the project for itself.
    if ((first?.required === false && !hasDefault) || !(flags.target || projectFile(flags))) return;
    const { placeOf } = await import('../commands/project.ts');
    const isOnStack = first?.name() === 'stack';
    const place = placeOf(isOnStack ? command.processedArgs[0] : undefined, flags);
    if (isOnStack) command.processedArgs[0] = place.name;
    command
      .setOptionValue('osCloud', place.flags.osCloud)
      .setOptionValue('database', place.flags.database)
      .setOptionValue('backups', place.flags.backups)
      .setOptionValue('pinnedProject', place.flags.pinnedProject);
  });
}
