import type { Command } from 'commander';
import { withAllowedHosts } from './options.ts';

const EXAMPLES = `
Examples:
  hearth test
  hearth test web.test.yaml --name flavor
  hearth test templates/ --junit results.xml`;

export function defineTest(program: Command): void {
  const command = program
    .command('test')
    .description('run the tests of templates, each case on a sandbox of its own')
    .argument(
      '[path...]',
      'test files, their templates, or folders to search for *.test.yaml (default: this folder)',
    )
    .option('--name <text>', 'run only the cases whose names have this text')
    .option('--junit <file>', 'also write the results as JUnit XML')
    .option('--json', 'print the results as JSON');
  withAllowedHosts(command)
    .addHelpText('after', EXAMPLES)
    .action(async (paths, flags) => (await import('../commands/test.ts')).test(paths, flags));
}
