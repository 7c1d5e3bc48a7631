import { type Command, InvalidArgumentError, Option } from 'commander';
import type { ConvertFlags } from '../flags.ts';
import { repeated } from './options.ts';

const CONVERT_EXAMPLES = `
Examples:
  hearth convert wordpress.template > wordpress.yaml
  hearth convert --in-place --to wallaby templates/*.yaml
  hearth convert --check templates/*.yaml`;

const MERGE_EXAMPLES = `
Examples:
  hearth merge --hot --scale NovaCompute=3 overcloud-source.yaml ssl-source.yaml
  hearth merge --master-role all --slave-roles stateless stateful -- api.yaml database.yaml`;

/** The tools that rewrite templates, and need no cloud. */
export function defineSourceTools(program: Command): void {
  program.commandsGroup('Rewrite:');
  defineConvert(program.command('convert'));
  defineMerge(program.command('merge'));
}

function defineConvert(command: Command): void {
  command
    .description('turn CloudFormation templates into HOT, or move HOT to a newer version')
    .argument('<template...>', 'templates or fragments; several need --in-place or --check')
    .option('--to <version>', 'a HOT version or release name (default: the oldest that will do)')
    .option('-i, --in-place', 'rewrite the files: all of them or, after an error, none')
    .addOption(new Option('--check', 'write nothing, and fail if a file would change').conflicts('inPlace'))
    .option('--rename-deprecated', 'also replace old names of properties and attributes')
    .option('--keep-json', 'write JSON for JSON, as is done in place for a .json file')
    .option('--as-parameter <name>', 'a Ref to this name reads a parameter', repeated)
    .option('--as-resource <name>', 'a Ref to this name reads a resource', repeated)
    .option('--strict', 'fail on warnings too')
    .option('--json', 'print the result as JSON')
    .addHelpText('after', CONVERT_EXAMPLES)
    .action(async (templates: string[], flags: ConvertFlags) => {
      if (templates.length > 1 && !(flags.inPlace || flags.check || flags.json)) {
        command.error('error: several templates need --in-place or --check');
      }
      (await import('../commands/convert.ts')).convert(templates, flags);
    });
}

function defineMerge(command: Command): void {
  command
    .description("merge template fragments into one, as TripleO's merge.py did")
    .argument('<template...>', 'fragments; the first definition of a name wins')
    .option('--hot', 'read and write HOT (default: CloudFormation)')
    .option('--scale <name=count>', 'make this many copies of whatever starts with NAME0', scales)
    .option('--master-role <role>', 'the role that the slave roles become')
    .option('--slave-roles <role...>', 'roles to fold into the master role; end the list with --')
    .option('--change-image-params', "rename each server's image parameter to ROLEImage")
    .option('--included-template-dir <folder>', 'where a FileInclude looks (default: the working directory)')
    .option('-o, --output <file>', 'write the template here, atomically (default: standard output)')
    .option('--strict', 'fail on conflicts and other warnings')
    .option('--json', 'print the result as JSON')
    .addHelpText('after', MERGE_EXAMPLES)
    .action(async (templates, flags) => (await import('../commands/merge.ts')).merge(templates, flags));
}

function scales(text: string, earlier: ReadonlyMap<string, number> = new Map()): Map<string, number> {
  const [, name, count] = /^([^=]+)=(\d+)$/.exec(text) ?? [];
  if (name === undefined) throw new InvalidArgumentError('Write a name, then "=", then a whole number.');
  return new Map(earlier).set(name, Number(count));
}
