import { type Command, InvalidArgumentError, Option } from 'commander';
import type { Assignment } from '../flags.ts';
import { withGuestFlags } from './guests.ts';
import { SOLE_STACK_HELP, withProjectFlags } from './project.ts';

export function databaseOption(): Option {
  return new Option('--database <url>', 'keep the state in PostgreSQL (default: HEARTH_DATABASE, or SQLite)');
}

export function backupsOption(): Option {
  return new Option(
    '--backups <place>',
    'the folder or swift:CONTAINER for backups (default: HEARTH_BACKUPS)',
  );
}

export function osCloudOption(): Option {
  return new Option('--os-cloud <name>', 'a cloud in clouds.yaml (default: OS_CLOUD, or the OS_* variables)');
}

export function withCloudFlags(command: Command): Command {
  return withProjectFlags(command.optionsGroup('Cloud:'))
    .addOption(osCloudOption())
    .addOption(new Option('--sandbox', 'use a simulated OpenStack on this machine').conflicts('osCloud'))
    .addOption(databaseOption())
    .option('--debug', 'log each request, with secrets masked')
    .optionsGroup('Options:')
    .option('--json', 'print the result as JSON');
}

export function withParameterFlags(command: Command): Command {
  command
    .optionsGroup('Inputs:')
    .option('-e, --environment <file>', 'an environment file; a later one wins', repeated)
    .option('-P, --parameter <name=value>', "a parameter's value", assignments)
    .option('--parameter-file <name=file>', "a parameter's value, from a file's content", assignments)
    .option(
      '--parameter-env <name=variable>',
      "a parameter's value, from an environment variable",
      assignments,
    );
  return withAllowedHosts(command);
}

export function withAllowedHosts(command: Command): Command {
  return command.option('--allow-host <host>', 'fetch the files that templates name on this host', repeated);
}

type StackArgument = readonly [usage: string, description: string];

const ONE_STACK: StackArgument = ['<stack>', "the stack's name"];
export const SOLE_STACK: StackArgument = ['[stack]', SOLE_STACK_HELP];
export const ANY_STACKS: StackArgument = ['[stack]', "the stack's name (default: all those of hearth.yaml)"];

/** A command on one stack. */
export function stackCommand(
  parent: Command,
  name: string,
  summary: string,
  stack: StackArgument = ONE_STACK,
): Command {
  return withCloudFlags(
    parent
      .command(name)
      .description(summary)
      .argument(...stack),
  );
}

/** A command that needs its stack to itself. */
export function holdingCommand(
  parent: Command,
  name: string,
  summary: string,
  stack?: StackArgument,
): Command {
  return stackCommand(parent, name, summary, stack)
    .addOption(backupsOption())
    .option('--wait [minutes]', 'if another run has locked the stack, wait for it', positiveNumber);
}

/** A command that does work in the cloud. */
export function runCommand(parent: Command, name: string, summary: string, stack?: StackArgument): Command {
  return withGuestFlags(holdingCommand(parent, name, summary, stack))
    .option('--timeout <minutes>', 'stop after this long (default: 60)', positiveNumber)
    .option(
      '--parallelism <count>',
      'work on at most this many objects at once (default: no limit)',
      positiveInteger,
    )
    .option('--timings', 'afterwards, show where the time went');
}

export function repeated(value: string, earlier: readonly string[] = []): string[] {
  return [...earlier, value];
}

export function assignments(text: string, earlier: readonly Assignment[] = []): Assignment[] {
  const at = text.indexOf('=');
  if (at < 1) throw new InvalidArgumentError('Write a name, then "=", then the rest.');
  return [...earlier, [text.slice(0, at), text.slice(at + 1)]];
}

function positiveNumber(text: string): number {
  if (Number(text) > 0) return Number(text);
  throw new InvalidArgumentError('Give a number above 0.');
}

function positiveInteger(text: string): number {
  if (/^[1-9]\d*$/.test(text)) return Number(text);
  throw new InvalidArgumentError('Give a whole number above 0.');
}

export function portNumber(text: string): number {
  if (/^\d+$/.test(text) && Number(text) <= 65_535) return Number(text);
  throw new InvalidArgumentError('Give a number from 0 to 65535.');
}

export function runNumber(text: string): number {
  if (/^[1-9]\d*$/.test(text)) return Number(text);
  throw new InvalidArgumentError('Give the number of a run, as "hearth history" lists them.');
}
