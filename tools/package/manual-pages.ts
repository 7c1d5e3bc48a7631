// Writes a manual page for each command, from its help, into the folder that is given.
import { mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import type { Command } from 'commander';
import { buildProgram } from '../../src/cli/program.ts';

type Definition = readonly [term: string, meaning: string];

const program = buildProgram();
const help = program.createHelp();

function roff(text: string): string {
  return text.replaceAll('\\', '\\e').replaceAll('-', '\\-').replace(/^[.']/gm, '\\&$&');
}

function pageName(command: Command): string {
  return command.parent ? `${pageName(command.parent)}-${command.name()}` : command.name();
}

function subcommands(command: Command): Command[] {
  return help.visibleCommands(command).filter((each) => each.name() !== 'help');
}

function definitions(heading: string, entries: readonly Definition[]): string[] {
  const items = entries.map(([term, meaning]) => `.TP\n\\fB${roff(term)}\\fR\n${roff(meaning)}`);
  return items.length > 0 ? [`.SH ${heading}`, ...items] : [];
}

/** The text that `--help` prints after the options, which Commander gives only by printing it. */
function notes(command: Command): string[] {
  let printed = '';
  command.configureOutput({
    writeOut: (text) => {
      printed += text;
    },
  });
  command.outputHelp();
  const text = printed.replace(command.helpInformation(), '').trim();
  return text ? ['.SH NOTES', '.nf', roff(text), '.fi'] : [];
}

function pageOf(command: Command): string {
  const name = pageName(command);
  const lines = [
    `.TH ${roff(name.toUpperCase())} 1 "" "Hearth ${program.version()}"`,
    '.SH NAME',
    `${roff(name)} \\- ${roff(command.description())}`,
    '.SH SYNOPSIS',
    roff(help.commandUsage(command)),
    ...definitions(
      'ARGUMENTS',
      help.visibleArguments(command).map((one) => [one.name(), help.argumentDescription(one)]),
    ),
    ...definitions(
      'OPTIONS',
      help.visibleOptions(command).map((one) => [one.flags, help.optionDescription(one)]),
    ),
    ...definitions(
      'COMMANDS',
      subcommands(command).map((one) => [`${pageName(one)}(1)`, one.description()]),
    ),
    ...notes(command),
    '.SH SEE ALSO',
    `${command.parent ? `${roff(pageName(command.parent))}(1). ` : ''}The manual is in /usr/share/hearth/docs.`,
  ];
  return `${lines.join('\n')}\n`;
}

function writePages(command: Command, folder: string): void {
  writeFileSync(join(folder, `${pageName(command)}.1`), pageOf(command));
  for (const subcommand of subcommands(command)) writePages(subcommand, folder);
}

const [folder = '.'] = process.argv.slice(2);
mkdirSync(folder, { recursive: true });
writePages(program, folder);
