import { type Command, Option } from 'commander';
import { DEFAULT_KEY } from '../flags.ts';
import { assignments, repeated, stackCommand, withCloudFlags } from './options.ts';
import { useProjectModel } from './project.ts';
import { withModelFlags, withRenderingFlags } from './reclass.ts';
import { withReportFlags } from './validate.ts';

const EXAMPLES = `
Examples:
  hearth inventory explain ctl01.lab.local _param:cluster_vip_address -b model
  hearth inventory values _param:openstack_version
  hearth inventory review main --markdown
  hearth inventory lint --node 'ctl*' --sarif
  hearth inventory generate --fact node_hostname=cmp07 --fact node_control_ip=10.0.0.17
  hearth inventory set _param:cluster_public_host cloud.example.org`;

const keyOption = (): Option =>
  new Option('--key <key>', "the map that holds the stack's values, each under its own name").default(
    DEFAULT_KEY,
  );
const classOption = (): Option =>
  new Option('--class <name>', 'the class to write to').default('cluster.overrides');

const nodeOption = (): Option =>
  new Option('--node <name>', 'only this node, or those that match a glob; may be repeated').argParser(
    repeated,
  );
const secretsOption = (): Option => new Option('--show-secrets', 'do not mask passwords, keys and tokens');

export function defineInventory(program: Command): void {
  const commands = () => import('../commands/inventory.ts');
  const joins = () => import('../commands/inventory-stacks.ts');
  const inventory = program
    .commandsGroup('Inventory:')
    .command('inventory')
    .description('explain, review, check and edit a reclass model')
    .hook('preAction', useProjectModel)
    .addHelpText('after', EXAMPLES);
  const model = (usage: string, summary: string): Command =>
    withModelFlags(inventory.command(usage).description(summary));
  const withJson = (command: Command): Command =>
    command.optionsGroup('Options:').option('--json', 'print the result as JSON');
  const tool = (usage: string, summary: string): Command => withJson(model(usage, summary));
  const reader = (usage: string, summary: string): Command =>
    withJson(withRenderingFlags(model(usage, summary)));
  const question = (usage: string, summary: string): Command =>
    reader(usage, summary).addOption(nodeOption()).option('--all', "print every node's name");
  const comparison = (usage: string, summary: string): Command =>
    reader(usage, summary)
      .option('--no-generate', 'take the files of generated nodes as they are')
      .option('--all', 'print every name and every value in full')
      .addOption(secretsOption())
      .option('--exit-code', 'exit with 3 if there are changes');

  reader('explain <node> [key]', "show where a value comes from or, with no key, the node's classes").action(
    async (node, key, flags) => (await commands()).explain(node, key, flags),
  );
  question('values <key>', 'show one key on every node, grouped by value')
    .addOption(secretsOption())
    .action(async (key, flags) => (await commands()).values(key, flags));
  question('readers <key>', 'show the references that read a key').action(async (key, flags) =>
    (await commands()).readers(key, flags),
  );
  question('heirs <class>', 'show the nodes and classes that inherit a class').action(async (name, flags) =>
    (await commands()).heirs(name, flags),
  );
  comparison(
    'diff <before> [after]',
    'show what changes on each node between two folders or Git revisions',
  ).action(async (before, after, flags) => (await commands()).diff(before, after, flags));
  withReportFlags(
    comparison(
      'review <base> [head]',
      'show what a pull request changes, why, and what it breaks; also BASE..HEAD',
    ),
  )
    .addOption(
      new Option('--markdown', 'print the result as a comment for the pull request').conflicts([
        'json',
        'sarif',
      ]),
    )
    .action(async (base, head, flags) => (await commands()).review(base, head, flags));
  withReportFlags(reader('lint', 'find mistakes in a model'))
    .option('--all', 'print every finding in full, as JSON and SARIF always do')
    .addOption(nodeOption())
    .option('--since <revision>', 'leave out what this Git revision or folder has too')
    .option('--baseline <file>', 'leave out the findings that this file lists')
    .addOption(
      new Option('--write-baseline <file>', "write today's findings to a file").conflicts([
        'baseline',
        'since',
        'json',
        'sarif',
      ]),
    )
    .addOption(
      new Option('--fix', 'remove redundant inheritance, if no node changes').conflicts([
        'node',
        'since',
        'baseline',
        'writeBaseline',
        'sarif',
        'lenient',
      ]),
    )
    .action(async (flags) => (await commands()).lint(flags));
  tool('generate [master]', "write the node files that Salt's reclass formula would")
    .option('--fact <name=value>', 'register a machine, which has this fact', assignments)
    .addOption(
      new Option('--check', 'write nothing, and exit with 3 if a file is out of date').conflicts('fact'),
    )
    .action(async (master, flags) => (await commands()).generate(master, flags));
  tool('set <key> <value>', 'write a value, read as YAML, into a class')
    .addOption(classOption())
    .option('--string', 'take the value as text, with no types and no references')
    .action(async (key, value, flags) => (await commands()).set(key, value, flags));

  withModelFlags(stackCommand(inventory, 'outputs', "write a stack's outputs into a class"))
    .addOption(classOption())
    .addOption(keyOption())
    .action(async (stack, flags) => (await joins()).outputs(stack, flags));
  withCloudFlags(
    inventory.command('secret <reference>').description('print the secret that a model refers to'),
  ).action(async (reference, flags) => (await joins()).secret(reference, flags));
}

export function withJoinFlags(command: Command): Command {
  return withModelFlags(command)
    .option('--node <name>', "take the template's parameters from this node of a reclass model")
    .addOption(keyOption());
}
