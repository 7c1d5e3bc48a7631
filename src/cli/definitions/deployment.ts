import { type Command, InvalidArgumentError, Option } from 'commander';
import type { Assignment } from '../flags.ts';
import { projectFile } from '../project-file.ts';
import { withGuestFlags } from './guests.ts';
import { withJoinFlags } from './inventory.ts';
import {
  ANY_STACKS,
  assignments,
  repeated,
  runCommand,
  runNumber,
  stackCommand,
  withParameterFlags,
} from './options.ts';

const INPUT_FLAGS = [
  'template',
  'existing',
  'environment',
  'parameter',
  'parameterFile',
  'parameterEnv',
  'node',
  'fromRun',
  'fixDrift',
  'import',
  'importEnv',
  'only',
  'exclude',
  'replace',
];

/** These say what only one stack should be. */
const ONE_STACK_FLAGS = [
  ...INPUT_FLAGS.filter((flag) => !['existing', 'fixDrift'].includes(flag)),
  'tag',
  'writeOutputs',
  'stackId',
  'fromBackup',
];

const UP_EXAMPLES = `
Examples:
  hearth up web -t web.yaml -e production.yaml --os-cloud mycloud
  hearth up web -t web.yaml --parameter-env db_password=DB_PASSWORD --yes
  hearth up web --existing -P flavor=m1.large
  hearth up --target production                  every stack of hearth.yaml
  hearth plan --out all.plan && hearth up --plan all.plan

After a failure, a Ctrl-C or a crash, run the same command again: it carries on.`;

export function defineDeployment(program: Command): void {
  const commands = () => import('../commands/deployment.ts');
  program.commandsGroup('Deploy:');

  withGuestFlags(
    withInputFlags(
      stackCommand(program, 'plan', 'show what "up" would change, and change nothing', ANY_STACKS),
    ),
  )
    .hook('preAction', requireInputs)
    .option('--out <file>', 'save the plan, for "up --plan"')
    .addOption(
      new Option('--show <file>', 'print a saved plan; it needs no login').conflicts([...INPUT_FLAGS, 'out']),
    )
    .addOption(
      new Option('--format <format>', 'the format; use markdown for a pull request')
        .choices(['text', 'markdown'])
        .conflicts('json'),
    )
    .option(
      '--read-secrets',
      "read hearth.yaml's secrets from their sources, instead of using the stored values",
    )
    .option('--exit-code', 'exit with 3 if there are changes')
    .action(async (stack, flags) => (await commands()).plan(stack, flags));

  withApplyFlags(
    withInputFlags(runCommand(program, 'up', 'plan, confirm, then create or update a stack', ANY_STACKS)),
  )
    .hook('preAction', requireInputs)
    .addOption(
      new Option('--plan <file>', 'apply exactly this saved plan, without asking').conflicts(INPUT_FLAGS),
    )
    .option('--tag <tag>', 'a tag for the stack; the tags given replace the old ones', repeated)
    .option('--write-outputs <class>', 'afterwards, write the outputs into this class of a reclass model')
    .addHelpText('after', UP_EXAMPLES)
    .action(async (stack, flags) => (await commands()).up(stack, flags));

  runCommand(program, 'rollback', 'after a failed update: plan, confirm, then go back to the last good run')
    .option('-y, --yes', 'do not ask for confirmation')
    .option('--allow-data-loss', "allow a plan that destroys a volume's data")
    .action(async (stack, flags) => (await import('../commands/rollback.ts')).rollback(stack, flags));

  runCommand(program, 'down', 'delete a stack and its resources', ANY_STACKS)
    .hook('preAction', requireStackOrProject)
    .option('-y, --yes', 'do not ask for confirmation')
    .option('--ignore-blockers', 'continue even if objects outside the stack use it')
    .action(async (stack, flags) => (await commands()).down(stack, flags));
}

export function withApplyFlags(command: Command): Command {
  return command
    .option('-y, --yes', 'do not ask for confirmation')
    .option('--rollback', 'go back to the last good state if the run fails')
    .option('--allow-data-loss', "allow a plan that destroys a volume's data");
}

export function withInputFlags(command: Command): Command {
  command
    .optionsGroup('Inputs:')
    .option('-t, --template <file>', 'the template')
    .option('--existing', "start from the stack's stored template, environments and values")
    .addOption(
      new Option('--from-run <number>', 'start from the template, environments and values of an earlier run')
        .argParser(runNumber)
        .conflicts(['existing', 'template']),
    )
    .option('--fix-drift', 'also undo changes that were made in the cloud, outside Hearth')
    .option('--only <address>', 'change only this resource and its dependencies; * is a wildcard', repeated)
    .option('--exclude <address>', 'skip this resource and those that depend on it', repeated)
    .option('--replace <address>', 'replace this resource, even if it has not changed', repeated)
    .option('--import <resource=id>', 'use this existing object instead of creating one', imports)
    .option(
      '--import-env <resource=VARIABLE>',
      "use this variable's value instead of generating a secret",
      imports,
    );
  return withJoinFlags(withParameterFlags(command))
    .optionsGroup('Options:')
    .option('--ignore-blockers', 'continue even if something that must be deleted is in use')
    .option('--ignore-quota', "continue even if the project's quota looks too small")
    .option(
      '--ignore-existing',
      'continue even if Heat has a stack of this name, or the cloud has objects that the state lacks',
    );
}

export function imports(text: string, earlier: readonly Assignment[] = []): Assignment[] {
  const all = assignments(text, earlier);
  if (new Map(all).size < all.length || all.at(-1)?.[1] === '')
    throw new InvalidArgumentError('Give each resource one id.');
  return all;
}

export async function requireStackOrProject(command: Command): Promise<void> {
  if (command.args.length > 0) return;
  const flags = command.opts();
  if (!projectFile(flags)) command.error('error: name a stack, or run this where there is a hearth.yaml');
  await requireStackForInputs(command);
}

export async function requireStackForInputs(command: Command): Promise<void> {
  if (command.args.length > 0) return;
  const flags = command.opts();
  const misplaced = command.options.find(
    (option) => ONE_STACK_FLAGS.includes(option.attributeName()) && flags[option.attributeName()],
  );
  if (!misplaced) return;
  // Another template may well be meant for another stack than the project's.
  const sole = flags.template ? undefined : (await import('../commands/project.ts')).soleStack(flags);
  command.processedArgs[0] = sole ?? command.error(`error: ${misplaced.long} is for one stack, so name it`);
}

async function requireInputs(command: Command): Promise<void> {
  if (command.opts().show) return;
  await requireStackOrProject(command);
  const { template, existing, plan, fromRun } = command.opts();
  if (!template && !existing && !plan && !fromRun && !projectFile(command.opts()))
    command.error('error: give a template with -t, or use --existing');
}
