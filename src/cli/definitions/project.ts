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

export function withProjectFlags(command: Command): Command {
  return withProjectOptions(command).hook('preAction', async () => {
    const flags = command.opts();
    // A command that can do without its first argument reads the project for itself.
    const [first] = command.registeredArguments;
    if (first?.required === false || !(flags.target || projectFile(flags))) return;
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
