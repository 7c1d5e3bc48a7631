import { type Command, Option } from 'commander';
import { requireStackForInputs, requireStackOrProject, withInputFlags } from './deployment.ts';
import { ANY_STACKS, portNumber, runNumber, stackCommand, withCloudFlags } from './options.ts';
import { useProjectModel } from './project.ts';

const GRAPH_EXAMPLES = `
Examples:
  hearth graph -t web.yaml > web.svg                    a template, with no cloud
  hearth graph web -t web.yaml --format mermaid         the plan for a stack
  hearth graph --node ctl01 -b model --format dot       a node's classes`;

export function defineReports(program: Command): void {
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
    .hook('preAction', requireStackForInputs)
    .hook('preAction', useProjectModel)
    .action(async (stack, flags) => (await import('../commands/ui.ts')).ui(stack, flags));

  program.commandsGroup('Deploy:');
}
