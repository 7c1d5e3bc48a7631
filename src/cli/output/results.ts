import { fstatSync, fsyncSync, writeFileSync } from 'node:fs';
import { systemReason } from '../../document/index.ts';

const STANDARD_OUTPUT = 1;
/** As much as a pipe holds unread, on Linux and macOS by default. */
const PIPE_BYTES = 2 ** 16;

/** Settles with the first error on standard output, once all that was written so far has been dealt with. */
let outcome: Promise<Error | undefined> = Promise.resolve(undefined);

/** Readies the process's streams, so that a full disk or a reader that has gone stops no run halfway. */
export function prepareStreams(): void {
  for (const stream of [process.stdout, process.stderr]) stream.on('error', () => {});
  // Node's stream for a file takes a short write for a whole one, and so misses a disk that fills up.
  if (fstatSync(STANDARD_OUTPUT).isFile())
    process.stdout._write = (chunk, _encoding, done) =>
      done(errorOf(() => writeFileSync(STANDARD_OUTPUT, chunk)));
}

/** Writes to standard output. `outputProblem` tells of a failure afterwards. */
export function writeResult(text: string): void {
  const written = new Promise<Error | undefined>((resolve) => {
    process.stdout.write(text, (error) => resolve(error ?? undefined));
  });
  outcome = outcome.then((earlier) => earlier ?? written);
}

/** Waits for what has been written, and says why some of it was lost, if it was. */
export async function outputProblem(): Promise<string | undefined> {
  const error: NodeJS.ErrnoException | undefined = await outcome;
  if (!error) return undefined;
  const why = systemReason(error);
  return `Cannot write to standard output: ${error.code === 'EPIPE' ? 'the pipe was closed by its reader' : why}.`;
}

/** For JSON that is about to become the only copy: it must be on the disk, or have been read from the pipe. */
export async function writeJsonDurably(json: string): Promise<string | undefined> {
  const stats = fstatSync(STANDARD_OUTPUT);
  // A pipe accepts text that nobody will read. The blanks fit into it only once the reader has taken the JSON.
  writeResult(`${json}${stats.isFIFO() ? ' '.repeat(PIPE_BYTES) : ''}\n`);
  if (stats.isFile())
    outcome = outcome.then((earlier) => earlier ?? errorOf(() => fsyncSync(STANDARD_OUTPUT)));
  return outputProblem();
}

function errorOf(work: () => void): Error | undefined {
  try {
    work();
    return undefined;
  } catch (error) {
    return error as Error;
  }
}
