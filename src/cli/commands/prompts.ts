import { createInterface } from 'node:readline/promises';
import { Writable } from 'node:stream';
import { fail, printable } from '../../document/index.ts';
import type { Prompter } from '../../openstack/index.ts';
import type { Destination } from '../../operations/index.ts';
import { renderDestination } from '../output/destination.ts';
import { stderr } from '../output/terminal.ts';

/** Returns only if the user agrees. */
export async function confirm(
  question: string,
  destination: Destination | undefined,
  flags: { readonly yes?: boolean },
): Promise<void> {
  if (flags.yes) return;
  if (!canAsk())
    fail('not-confirmed', 'There is no terminal to ask on, so nothing was changed.', { hint: 'Add --yes.' });
  const where = destination ? `${renderDestination(destination)} ` : '';
  const answer = await ask(`${where}${question} [y/N] `, process.stderr);
  if (!/^y(es)?$/i.test(answer?.trim() ?? '')) fail('not-confirmed', 'Nothing was changed.');
}

/** What is typed is not shown. `undefined` if there is nobody to ask, or they give up. */
export async function askForSecret(label: string): Promise<string | undefined> {
  if (!canAsk()) return undefined;
  process.stderr.write(`${label}: `);
  const answer = await ask('', new Writable({ write: (_text, _encoding, done) => done() }));
  stderr.line();
  return answer;
}

/** @param freeTerminal Clears whatever is being redrawn, since a long run may have to sign on again. */
export function terminalPrompter(freeTerminal?: () => void, signal?: AbortSignal): Prompter {
  return {
    signal,
    askForSecret(label) {
      freeTerminal?.();
      return askForSecret(printable(label));
    },
    say(line) {
      freeTerminal?.();
      stderr.line(line);
    },
  };
}

function canAsk(): boolean {
  return process.stdin.isTTY && stderr.isTerminal;
}

async function ask(question: string, output: NodeJS.WritableStream): Promise<string | undefined> {
  const prompt = createInterface({ input: process.stdin, output, terminal: true });
  // Ctrl-C and Ctrl-D close the prompt with no answer.
  const closed = new Promise<undefined>((resolve) => prompt.once('close', () => resolve(undefined)));
  const answer = await Promise.race([prompt.question(question).catch(() => undefined), closed]);
  prompt.close();
  return answer;
}
