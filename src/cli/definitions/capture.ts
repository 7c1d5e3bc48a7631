import { type Command, Option } from 'commander';
import { osCloudOption, repeated, withCloudFlags } from './options.ts';
import { withProjectFlags } from './project.ts';

export function defineCapture(program: Command): void {
  withCloudFlags(
    program.command('capture').description('write a template and imports for what exists in the project'),
  )
    .option('--server <name>', 'only this server and its dependencies', repeated)
    .addOption(
      new Option(
        '--from-tofu <state>',
        'only the objects of an OpenTofu or Terraform state, under its names',
      ).conflicts('server'),
    )
    .option('--name <stack>', 'the name of the stack and of its template', 'captured')
    .option('--out <folder>', 'where to write the files', '.')
    .action(async (flags) => (await import('../commands/capture.ts')).capture(flags));

  const sandbox = program.command('sandbox').description('configure the simulated cloud');
  withProjectFlags(
    sandbox
      .command('like')
      .description("copy a cloud's flavors, images, networks, zones and quotas into the sandbox"),
  )
    .addOption(osCloudOption())
    .option('--debug', 'log each request, with secrets masked')
    .option('--json', 'print the result as JSON')
    .action(async (flags) => (await import('../commands/sandbox.ts')).likeCloud(flags));
}
