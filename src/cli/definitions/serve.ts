import { type Command, InvalidArgumentError } from 'commander';

export interface ServeFlags {
  readonly port?: number;
  readonly cfnPort?: number;
}

export function defineServe(program: Command): void {
  program
    .commandsGroup('Serve:')
    .command('serve')
    .description('stand in for the Heat service')
    .option('--port <number>', "the port of Heat's API (default: 8004)", portNumber)
    .option('--cfn-port <number>', 'also serve the CFN API, on this port', portNumber)
    .action(async (flags) => (await import('../commands/serve.ts')).serve(flags));
}

function portNumber(text: string): number {
  if (/^\d+$/.test(text) && Number(text) <= 65_535) return Number(text);
  throw new InvalidArgumentError('Give a number from 0 to 65535.');
}
