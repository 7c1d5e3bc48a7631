import { Argument, type Command, Option } from 'commander';

export function defineEditorSupport(program: Command): void {
  program
    .command('lsp')
    .description('run the language server, for editors')
    .option('--stdio', 'use standard input and output (the default)')
    .addOption(new Option('--clientProcessId <id>').hideHelp())
    .action(async () => (await import('../commands/lsp.ts')).lsp());
  program
    .command('schema')
    .description('print a JSON Schema, for editors and policy tools')
    .addArgument(
      new Argument('<kind>', 'of templates, of hearth.yaml, of test files, or of "plan --json"').choices([
        'template',
        'project',
        'test',
        'plan',
      ]),
    )
    .option('--json', 'has no effect: the output is always JSON')
    .action(async (kind) => (await import('../commands/schema.ts')).schema(kind));
  program
    .command('completion')
    .description("print the script that completes Hearth's commands in a shell")
    .addArgument(new Argument('<shell>', 'the shell').choices(['bash', 'zsh', 'fish']))
    .action(async (shell) => (await import('../commands/completion.ts')).printScript(shell));
  program
    .command('complete', { hidden: true })
    .argument('[word...]')
    .action(async (words) => (await import('../commands/completion.ts')).complete(program, words));
}
