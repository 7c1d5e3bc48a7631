import { type Command, InvalidArgumentError, Option } from 'commander';

export interface ServeFlags {
  readonly config?: string;
  readonly checkConfig?: boolean;
  readonly host?: string;
  readonly port?: number;
  readonly cfnPort?: number;
  readonly osCloud?: string;
  readonly sandbox?: boolean;
  readonly json?: boolean;
}

export function defineServe(program: Command): void {
  program
    .commandsGroup('Serve:')
    .command('serve')
    .description('stand in for the Heat service')
    .option('-c, --config <file>', 'the configuration file; a flag wins over it')
    .option('--check-config', 'report what is wrong with the configuration, and do not serve')
    .option('--host <address>', 'the address to listen on (default: 127.0.0.1)')
    .option('--port <number>', "the port of Heat's API (default: 8004)", portNumber)
    .option('--cfn-port <number>', 'also serve the CFN API, on this port', portNumber)
    .option('--os-cloud <name>', 'a cloud in clouds.yaml, if the configuration names none')
    .addOption(
      new Option('--sandbox', 'serve a simulated OpenStack too, on loopback').conflicts(['osCloud', 'host']),
    )
    .option('--json', 'print the addresses that it listens on as JSON')
    .action(async (flags) => (await import('../commands/serve.ts')).serve(flags));
}

function portNumber(text: string): number {
  if (/^\d+$/.test(text) && Number(text) <= 65_535) return Number(text);
  throw new InvalidArgumentError('Give a number from 0 to 65535.');
}
