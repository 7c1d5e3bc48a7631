import { type Command, Option } from 'commander';
import { databaseOption, portNumber } from './options.ts';

export function defineServe(program: Command): void {
  const commands = () => import('../commands/serve.ts');
  const command = (name: string, summary: string): Command =>
    program
      .command(name)
      .description(summary)
      .option('-c, --config <file>', 'the configuration file; flags override it')
      .option('--check-config', 'read the configuration, try its logins, and do not start')
      .addOption(databaseOption())
      .option('--os-cloud <name>', 'a cloud in clouds.yaml, if the configuration names none')
      .option('--json', 'once it is ready, print the addresses that it listens on as JSON');
  const sandbox = (summary: string): Option =>
    new Option('--sandbox', summary).conflicts(['osCloud', 'host']);
  program.commandsGroup('Serve and share:');

  command('serve', "run a service that replaces Heat's APIs")
    .option('--host <address>', 'the address to listen on (default: 127.0.0.1)')
    .option('--port <number>', "the port of Heat's API (default: 8004)", portNumber)
    .option('--cfn-port <number>', 'also serve the CFN API, on this port', portNumber)
    .addOption(
      new Option(
        '--from-heat-conf <file>',
        'print the configuration that is equivalent to a heat.conf',
      ).conflicts(['config', 'checkConfig', 'json']),
    )
    .option('--no-worker', 'only answer requests, and leave the jobs to "hearth worker"')
    .addOption(sandbox('serve a simulated OpenStack too, on loopback'))
    .action(async (flags) => (await commands()).serve(flags, flags.worker ? 'both' : 'api'));

  command('worker', 'run the jobs of a service whose state is in PostgreSQL')
    .addOption(sandbox('work on the simulated OpenStack of "serve --sandbox"'))
    .action(async (flags) => (await commands()).serve(flags, 'worker'));
}
