import { isUtf8 } from 'node:buffer';
import { spawnSync } from 'node:child_process';
import { resolve } from 'node:path';
import {
  Failure,
  fail,
  isDict,
  isList,
  readSource,
  type Span,
  toText,
  type Value,
} from '../document/index.ts';
import type { Cloud } from '../openstack/index.ts';
import { readBarbicanSecret } from '../resources/index.ts';

/** Long enough to type a passphrase or touch a key. */
const COMMAND_MINUTES = 5;

const KINDS_WITH_A_NAME = ['file', 'env', 'barbican'] as const;

export const SOURCE_FORMS =
  'Write {command: [PROGRAM, ARGUMENT]}, {file: PATH}, {env: VARIABLE}, {barbican: NAME} or "stored".';

/** Where a secret is kept, as `hearth.yaml` has it. */
export type SecretSource =
  | { readonly kind: 'stored' }
  | { readonly kind: 'command'; readonly words: readonly string[] }
  | { readonly kind: (typeof KINDS_WITH_A_NAME)[number]; readonly name: string };

export interface ProjectSecret {
  readonly parameter: string;
  readonly source: SecretSource;
  /** The folder of `hearth.yaml`, where paths start and commands run. */
  readonly folder: string;
  readonly span: Span;
}

/** `undefined` if the value has none of the `SOURCE_FORMS`. */
export function parseSecretSource(value: Value): SecretSource | undefined {
  if (value === 'stored') return { kind: 'stored' };
  if (!isDict(value) || value.size !== 1) return undefined;
  const words = value.get('command');
  if (
    isList(words) &&
    words[0] &&
    words.every((word) => typeof word === 'string' || typeof word === 'bigint')
  )
    return { kind: 'command', words: words.map(toText) };
  const kind = KINDS_WITH_A_NAME.find((one) => value.has(one));
  const name = kind && value.get(kind);
  return kind && name && typeof name === 'string' ? { kind, name } : undefined;
}

/** Asks the source. `undefined` for a secret that only the state has. */
export async function readSecret(secret: ProjectSecret, cloud: Cloud): Promise<string | undefined> {
  const { parameter, span } = secret;
  const refuse = (why: string, hint?: string): never =>
    fail('missing-secret', `The secret "${parameter}" cannot be read. ${why}`, {
      span,
      hint,
      concealed: true,
    });
  const value = await askSource(secret, cloud).catch((error) => {
    if (error instanceof Failure) return refuse(error.message, error.diagnostics[0]?.hint);
    throw error;
  });
  // A failed login or a CI job with no access often gives nothing, where it should give an error.
  return value === '' ? refuse('Its source gave nothing.') : value;
}

async function askSource({ source, folder }: ProjectSecret, cloud: Cloud): Promise<string | undefined> {
  switch (source.kind) {
    case 'stored':
      return undefined;
    case 'command':
      return withoutLineEnd(outputOf(source.words, folder));
    case 'file':
      return withoutLineEnd(readSource(resolve(folder, source.name)).text);
    case 'env':
      return process.env[source.name] ?? fail('missing-secret', 'Its environment variable is not set.');
    case 'barbican':
      return readBarbicanSecret(cloud, source.name);
  }
}

/** Runs a program with no shell. It keeps the terminal, so that it can ask for a passphrase. */
function outputOf([program = '', ...args]: readonly string[], cwd: string): string {
  const { error, status, signal, stdout } = spawnSync(program, args, {
    cwd,
    stdio: ['inherit', 'pipe', 'inherit'],
    timeout: COMMAND_MINUTES * 60_000,
  });
  if (error) {
    fail('missing-secret', `"${program}" could not be run to its end: ${error.message}.`, {
      hint: 'No shell is used, so give the program and each argument as items of a list.',
    });
  }
  if (status !== 0) fail('missing-secret', `"${program}" ended with ${signal ?? `the status ${status}`}.`);
  if (!isUtf8(stdout)) fail('missing-secret', `What "${program}" printed is not UTF-8 text.`);
  return new TextDecoder().decode(stdout);
}

/** A password loses the line end that editors and programs add. A text of several lines, such as a key, needs it. */
function withoutLineEnd(text: string): string {
  return /^([^\r\n]*)\r?\n$/.exec(text)?.[1] ?? text;
}
