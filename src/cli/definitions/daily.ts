import { Argument, type Command, Option } from 'commander';
import { type InputFlags, requireStackOrProject, withInputFlags } from './deployment.ts';
import {
  ANY_STACKS,
  type CloudFlags,
  holdingCommand,
  type ParameterFlags,
  portNumber,
  runNumber,
  stackCommand,
  withCloudFlags,
  withParameterFlags,
} from './options.ts';
import { useProjectModel } from './project.ts';

export interface HistoryFlags extends CloudFlags {
  readonly showSecrets?: boolean;
}

export interface AdoptFlags extends CloudFlags, ParameterFlags {
  readonly template?: string;
  readonly heatUrl?: string;
  readonly allProjects?: boolean;
  readonly yes?: boolean;
}

export interface GraphFlags extends CloudFlags, InputFlags {
  readonly format: 'svg' | 'dot' | 'mermaid';
}

export interface UiFlags extends CloudFlags, InputFlags {
  readonly port?: number;
  readonly showSecrets?: boolean;
}

const GRAPH_EXAMPLES = `
Examples:
  hearth graph -t web.yaml > web.svg                    a template, with no cloud
  hearth graph web -t web.yaml --format mermaid         the plan for a stack
  hearth graph --node ctl01 -b model --format dot       a node's classes`;

export function defineDailyWork(program: Command): void {
  program.commandsGroup('Inspect:');
  stackCommand(program, 'history', 'list who ran what and when, or compare two runs')
    .argument('[run]', 'show what this run changed or, given a second, how the two differ', runNumber)
    .argument('[later-run]', 'the run to compare it with', runNumber)
    .option('--show-secrets', 'show the text of environments too, and mask nothing in files')
    .action(async (stack, run, later, flags) =>
      (await import('../commands/history.ts')).history(stack, run, later, flags),
    );
  stackCommand(program, 'drift', 'compare stacks with the cloud, and exit with 3 if they differ', ANY_STACKS)
    .hook('preAction', requireStackOrProject)
    .action(async (stack, flags) => (await import('../commands/drift.ts')).drift(stack, flags));
  withInputFlags(
    withCloudFlags(program.command('graph').description('draw a template, a plan or a class tree')),
  )
    .argument('[stack]', 'draw the plan for this stack')
    .addOption(
      new Option('--format <format>', 'what to print').choices(['svg', 'dot', 'mermaid']).default('svg'),
    )
    .hook('preAction', useProjectModel)
    .addHelpText('after', GRAPH_EXAMPLES)
    .action(async (stack, flags) => (await import('../commands/graph.ts')).graph(stack, flags));
  withInputFlags(withCloudFlags(program.command('ui').description('serve a web console on this machine')))
    .argument('[stack]', 'open it on this stack, and plan that from the inputs given')
    .option('--port <number>', 'the port (default: any that is free)', portNumber)
    .option('--show-secrets', "do not mask the passwords, keys and tokens of a model's nodes")
    .hook('preAction', useProjectModel)
    .action(async (stack, flags) => (await import('../commands/ui.ts')).ui(stack, flags));

  program.commandsGroup('Deploy:');
  holdingCommand(program, 'move', 'give a resource another name or nested stack, and leave the cloud alone')
    .argument('<from>', 'its address, such as server or web/0/server')
    .argument('<to>', 'the address that the next template gives it')
    .action(async (stack, from, to, flags) =>
      (await import('../commands/operations.ts')).move(stack, from, to, flags),
    );
  const adopt = withCloudFlags(
    program.command('adopt').description('take over a stack that Heat has built, and change nothing'),
  )
    .argument('[stack]', 'its name or id in Heat')
    .option('--from-heat', "read it through the API of the catalog's Heat")
    .option('--heat-url <url>', 'the same, from the Heat at this address')
    .option('--all-projects', "as an administrator: every project's stacks, for the service")
    .option('-y, --yes', 'do not ask');
  withParameterFlags(adopt)
    .option('-t, --template <file>', "your own copy of the template, in place of Heat's")
    .action(async (stack, flags) => {
      if (!flags.fromHeat && !flags.heatUrl) adopt.error('error: add --from-heat, or --heat-url');
      if (!stack && !flags.allProjects) adopt.error('error: name a stack, or add --all-projects');
      if (!stack && (flags.template || flags.parameter || flags.parameterEnv || flags.parameterFile))
        adopt.error('error: a template or a value is for one stack, so name it');
      await (await import('../commands/adopt.ts')).adopt(stack, flags);
    });

  program.commandsGroup('Editors and shells:');
  program
    .command('lsp')
    .description('run the language server, for editors')
    .option('--stdio', 'speak the protocol on standard input and output, which is the only way')
    .addOption(new Option('--clientProcessId <id>').hideHelp())
    .action(async () => (await import('../commands/lsp.ts')).lsp());
  program
    .command('schema')
    .description('print a JSON Schema, for editors')
    .addArgument(new Argument('<kind>', 'of templates, or of hearth.yaml').choices(['template', 'project']))
    .option('--json', 'it is JSON either way')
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
