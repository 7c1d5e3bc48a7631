import { Command, Option, type ParseOptionsResult } from 'commander';
import type { DialectName, Mode } from '../../inventory/index.ts';
import type { ChosenMode } from '../flags.ts';
import { assignments } from './options.ts';

const DIALECTS: readonly DialectName[] = ['reclass', 'kapitan', 'reclass-rs'];

/** Hearth's own options have no abbreviations, so that each of reclass's keeps its meaning. */
const NOT_IN_RECLASS = ['dialect', 'config', 'setting', 'facts', 'lenient', 'node-environment', 'states'];

export function defineReclass(program: Command): void {
  program.commandsGroup('Inventory:');
  dropIn(program, 'reclass', 'a drop-in replacement for the reclass command', '/etc/reclass', [
    new Option('-i, --inventory', 'print every node'),
    new Option('-n, --nodeinfo <node>', 'print one node'),
  ]);
  dropIn(program, 'reclass-ansible', "a drop-in replacement for reclass's Ansible inventory script", '.', [
    new Option('-l, --list', 'print the groups'),
    new Option('-t, --host <node>', "print one node's variables"),
  ]).option('--applications-postfix <text>', "what ends an application's group name (default: _hosts)");
  dropIn(program, 'reclass-salt', "a drop-in replacement for reclass's Salt adapter", '.', [
    new Option('-t, --top', "print every node's states"),
    new Option('-p, --pillar <node>', "print one node's pillar"),
    new Option('--ext-nodes <node>', "print one node's states, for Salt's ext_nodes"),
    new Option('--states <node>', "print one node's states by environment, and render no parameter"),
  ]);
}

/** @param base The folder that is used if none is given. */
export function withModelFlags(command: Command, base: string = '.'): Command {
  return command
    .optionsGroup('Model:')
    .option('-b, --inventory-base-uri <folder>', `the model's folder (default: ${base})`)
    .option('-u, --nodes-uri <folder>', "the nodes, relative to the model's folder (default: nodes)")
    .option('-c, --classes-uri <folder>', "the classes, relative to the model's folder (default: classes)")
    .option('-a, --compose-node-name', "start a node's name with its folders")
    .addOption(
      new Option('--dialect <name>', 'the implementation that the model is written for').choices(DIALECTS),
    )
    .option('--config <file>', "the model's settings (default: its reclass-config.yml)")
    .option('--setting <name=value>', 'override one setting of that file', assignments);
}

/** For the commands that only read a model. */
export function withRenderingFlags(command: Command): Command {
  return command
    .option('--facts <file>', 'YAML or JSON that every node starts from; - is standard input')
    .option('--lenient', 'skip missing classes, and mark the values that cannot be resolved');
}

function dropIn(program: Command, name: string, summary: string, base: string, modes: Option[]): Command {
  const command = new AbbreviatingCommand(name).copyInheritedSettings(program).description(summary);
  program.addCommand(command);
  command.optionsGroup('Modes (give one):');
  const chosen: ChosenMode[] = [];
  for (const option of modes) {
    command.addOption(option).on(`option:${option.name()}`, (node?: string) => {
      chosen.push({ mode: option.attributeName() as Mode, node });
    });
  }

  return withRenderingFlags(withModelFlags(command, base))
    .option('--node-environment <name>', "an environment in place of the node's own")
    .option('-s, --storage-type <type>', 'only yaml_fs is supported')
    .option('-z, --ignore-class-notfound <word>', 'skip missing classes, unless the word is empty')
    .option('-x, --ignore-class-notfound-regexp <pattern>', 'skip only those that match')
    .optionsGroup('Options:')
    .option('-o, --output <format>', 'yaml, json or exact-json')
    .option('-y, --pretty-print', 'indent the output (the default)')
    .option('-r, --no-refs', 'write no YAML aliases (none is ever written)')
    .option('-1, --single-error', 'report only the first error')
    .option('-0, --multiple-errors', 'report every error (the default)')
    .on('option:single-error', () => command.setOptionValue('groupErrors', false))
    .on('option:multiple-errors', () => command.setOptionValue('groupErrors', true))
    .version('1.7.0', '--version', 'print the version of reclass that this stands in for')
    .action(async (flags) => {
      const [mode] = chosen;
      if (!mode || chosen.length > 1 || mode.node === '') {
        command.error(
          `error: give exactly one mode: ${modes.map((option) => option.flags.split(', ').at(-1)).join(' or ')}`,
        );
      }
      await (await import('../commands/reclass.ts')).reclass(mode as ChosenMode, flags);
    });
}

/** Takes the start of a long option for the whole, where only one fits, as reclass does. */
class AbbreviatingCommand extends Command {
  override parseOptions(args: string[]): ParseOptionsResult {
    let isValue = false;
    const spelt = args.map((arg) => {
      if (isValue) {
        isValue = false;
        return arg;
      }
      const [, start = arg, value = ''] = /^(--[^=]+)(=.*)?$/s.exec(arg) ?? [];
      const fitting = this.options.filter(
        (each) => start.length > 2 && each.long?.startsWith(start) && !NOT_IN_RECLASS.includes(each.name()),
      );
      const exact = this.options.find(({ short, long }) => start === short || start === long);
      const option = exact ?? (fitting.length === 1 ? fitting[0] : undefined);
      isValue = option?.required === true && value === '';
      return option && !exact ? option.long + value : arg;
    });
    return super.parseOptions(spelt);
  }
}
