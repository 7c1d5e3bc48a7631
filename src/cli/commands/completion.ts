import type { Command, Option } from 'commander';
import { Diagnostics } from '../../document/index.ts';
import type { Project } from '../../project/index.ts';
import { allTypes } from '../../resources/index.ts';
import { stdout } from '../output/terminal.ts';
import { openProject } from './project.ts';

/** Each asks `hearth complete` about the words so far, and falls back on the names of files. */
const SCRIPTS = {
  bash: `_hearth() {
  local words
  read -ra words <<<"\${COMP_LINE:0:COMP_POINT}"
  [[ \${COMP_LINE:COMP_POINT-1:1} == ' ' ]] && words+=('')
  mapfile -t COMPREPLY < <(hearth complete -- "\${words[@]:1}")
  # To bash, a colon ends a word.
  local typed=\${words[\${#words[@]}-1]}
  [[ $typed == *:* ]] && COMPREPLY=("\${COMPREPLY[@]#"\${typed%:*}:"}")
}
complete -o default -F _hearth hearth`,
  zsh: `_hearth() {
  local -a found=(\${(f)"$(hearth complete -- "\${(@)words[2,CURRENT]}")"})
  compadd -a found || _files
}
compdef _hearth hearth`,
  fish: `complete -c hearth -a '(hearth complete -- (commandline -opc)[2..-1] (commandline -ct | string collect -a))'`,
};

/** A shell puts what it is offered on the command line as it is, and a project may be anyone's. */
const HARMLESS = /^[\w.:-]+$/;

export function printScript(shell: keyof typeof SCRIPTS): void {
  stdout.line(SCRIPTS[shell]);
}

/** @param words Those after `hearth`. The last is being typed, and may be empty. */
export function complete(program: Command, words: readonly string[]): void {
  const typed = words.at(-1) ?? '';
  let command = program;
  let awaiting: Option | undefined;
  let position = 0;
  for (const word of words.slice(0, -1)) {
    const subcommand = command.commands.find((one) => one.name() === word);
    if (awaiting) awaiting = undefined;
    else if (word.startsWith('-'))
      awaiting = command.options.find(
        ({ long, short, required }) => required && [long, short].includes(word),
      );
    else if (subcommand) command = subcommand;
    else position++;
  }
  for (const word of candidates(command, awaiting, position, typed))
    if (word.startsWith(typed) && HARMLESS.test(word)) stdout.line(word);
}

function candidates(
  command: Command,
  awaiting: Option | undefined,
  position: number,
  typed: string,
): readonly string[] {
  const help = command.createHelp();
  if (awaiting?.long === '--target') return project()?.targets.flatMap(({ name }) => name ?? []) ?? [];
  if (awaiting) return awaiting.argChoices ?? [];
  if (typed.startsWith('-')) return help.visibleOptions(command).flatMap(({ long }) => long ?? []);
  if (command.commands.length > 0) return help.visibleCommands(command).map((one) => one.name());
  if (command.name() === 'types') return allTypes().map(({ type }) => type);
  const argument = command.registeredArguments[position];
  if (argument?.name() === 'stack') return project()?.targets[0]?.stacks.map(({ key }) => key) ?? [];
  return argument?.argChoices ?? [];
}

function project(): Project | undefined {
  return new Diagnostics().attempt(() => openProject({}));
}
