import { CommanderError } from 'commander';
import { EXIT } from './exit.ts';
import { buildProgram } from './program.ts';

// A reader such as `head` may go away early. That must not stop a run halfway.
for (const stream of [process.stdout, process.stderr]) {
  stream.on('error', (error: NodeJS.ErrnoException) => {
    if (error.code !== 'EPIPE') throw error;
  });
}

const program = buildProgram();
let wantsJson = false;
program.hook('preAction', (_, command) => {
  wantsJson = command.opts().json === true;
});

program.parseAsync().catch(async (error) => {
  if (error instanceof CommanderError) process.exitCode = error.exitCode === 0 ? EXIT.success : EXIT.usage;
  else {
    (await import('./output/errors.ts')).reportError(error, wantsJson);
    process.exitCode = EXIT.failure;
  }
});
