import { mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { inputsOf } from '../../support/world.ts';
import type { Stack } from '../generator.ts';
import { GENERATED_OUTPUTS } from '../secret-parts.ts';
import { type Transcript, UNKNOWN_FLAVOR } from './disclosure.ts';
import { runCommand, VirtualClock } from './hearth.ts';
import type { Trial } from './trial.ts';

/** Stand for the flags that give the template and its values, and for the address of a server. */
const INPUTS = '<inputs>';
const HOST = '<host>';

/** A seed runs one of these series of commands once the stack stands. */
const ERRANDS = [
  ['list'],
  ['show s'],
  ['resources s'],
  ['history s', 'history s 1 2'],
  ['export s'],
  [`metadata s ${HOST}`],
  ['drift s'],
  ['check s'],
  [`graph s --format dot ${INPUTS}`],
  [`graph --format mermaid ${INPUTS}`],
  [`validate ${INPUTS}`],
  ['plan s --from-run 1'],
  [`mark-unhealthy s ${HOST}`, 'plan s --existing'],
  ['protect s', 'plan s --from-run 1', 'unprotect s'],
  ['suspend s', 'resume s'],
  ['snapshot create s one', 'snapshot list s', 'snapshot restore s one --yes', 'snapshot delete s one'],
  [`signal s ${HOST} {}`, `clear-hook s ${HOST}`, 'cancel s'],
  [`move s ${HOST} elsewhere`, 'plan s --existing'],
  ['abandon s --yes'],
  ['down s --yes'],
];

const CONSOLE_PAGES = ['overview', 'resources', 'events', 'values', 'timeline', 'plan'];

/** Creates and updates a stack from the command line, with a slip on the way. */
export async function throughCommands(trial: Trial, transcript: Transcript, [first, second]: Stack[]) {
  const user = new User(trial, transcript);
  try {
    user.edit(first);
    await user.up();
    user.edit(second);
    await user.slip();
    if (trial.happens(0.25)) await user.savePlan();
    await user.up();
    transcript.expectNoMask('events', (await user.run('events s')).stdout);
    if (trial.happens(0.2)) await user.browse();
    for (const line of trial.pick(ERRANDS)) await user.run(line, ...user.someFlags(line));
  } finally {
    rmSync(user.folder, { recursive: true });
  }
}

class User {
  readonly folder = mkdtempSync(join(tmpdir(), 'hearth-simulation-'));
  readonly #clock = new VirtualClock();
  readonly #env: Record<string, string> = { HOME: this.folder, HEARTH_HOME: this.folder };
  #stack: Stack;
  #inputs: string[] = [];
  #host = 'host';

  constructor(
    private readonly trial: Trial,
    private readonly transcript: Transcript,
  ) {}

  /** Writes the stack's files, and chooses how to give its values. */
  edit(stack: Stack) {
    const { parameters } = stack.options;
    for (const [name, text] of inputsOf(stack.template, stack.options).files) this.#write(name, text);
    this.#env.PASSWORD = parameters.password;
    const password = this.trial.pick([
      [],
      ['-P', `password=${parameters.password}`],
      ['--parameter-env', 'password=PASSWORD'],
      ['--parameter-file', `password=${this.#write('password.txt', parameters.password)}`],
    ]);
    const inFile = password.length > 0 ? { ...parameters, password: undefined } : parameters;
    const environment = this.#write('values.yaml', JSON.stringify({ parameters: inFile }, null, 1));
    this.#stack = stack;
    this.#inputs = ['-t', join(this.folder, 'template.yaml'), '-e', environment, ...password];
  }

  async up() {
    const { trial, transcript } = this;
    const flags = ['--yes', '--allow-data-loss', '--json', ...(trial.happens(0.2) ? ['--debug'] : [])];
    const { failed, stdout, stderr } = await this.run(`up s ${INPUTS}`, ...flags);
    const { changes, diagnostics } = JSON.parse(stdout);
    if (failed) return trial.violate(`up failed as ${diagnostics[0].code}`, stderr);
    transcript.expectOnlySecretsMasked(changes);
    this.#host = changes.find(({ type }) => type === 'OS::Nova::Server')?.resource ?? this.#host;

    for (const name of GENERATED_OUTPUTS.filter((one) => one in this.#stack.template.outputs)) {
      const revealed = await runCommand(['outputs', 's', name, '--sandbox'], this.#env, this.#clock);
      transcript.addSecret(revealed.stdout.trim());
    }
  }

  async savePlan() {
    const file = join(this.folder, 'saved.plan');
    await this.run(`plan s ${INPUTS}`, '--out', file);
    this.transcript.record('a saved plan', readFileSync(file, 'utf8'));
  }

  /** Makes a mistake, whose error must quote what is plain and nothing that is secret. */
  async slip() {
    const { trial, transcript } = this;
    const { password } = this.#stack.options.parameters;
    const slip = trial.pick(['none', 'none', 'unknown flavor', 'broken YAML', 'broken JSON']);
    const plan = (...flags: string[]) => this.run(`plan s ${INPUTS}`, ...flags);
    if (slip === 'unknown flavor') {
      const { stderr } = await plan('-P', `flavor=${UNKNOWN_FLAVOR}`);
      transcript.expectPlainError(stderr);
    }
    if (slip === 'broken YAML') {
      const line = trial.pick([
        `"${password}`,
        `@${password}`,
        `*${password}`,
        `${password}: x`,
        `[${password}`,
      ]);
      await plan('-e', this.#write('broken.yaml', `parameters:\n  password: ${line}\n`));
    }
    if (slip === 'broken JSON') await plan('-P', `settings={"token": "${password}`);
  }

  /** Opens each page of the console, and then stops it as Ctrl-C would. */
  async browse() {
    let onOutput: (text: string) => void;
    const printed = new Promise<string>((resolve) => {
      onOutput = resolve;
    });
    const running = runCommand(['ui', 's', '--sandbox'], this.#env, this.#clock, onOutput);
    const url = new URL(await Promise.race([printed, running.then(({ stderr }) => stderr)]));
    const headers = { authorization: `Bearer ${new URLSearchParams(url.hash.slice(1)).get('token')}` };
    for (const page of CONSOLE_PAGES) {
      const response = await fetch(new URL(`/api/${page}?stack=s`, url), { headers });
      const text = await response.text();
      this.transcript.record(`the console's ${page}`, text);
      if (!response.ok) this.trial.violate(`the console's ${page} failed`, text);
    }
    // Only the command's own listeners are called: the test runner has some too.
    for (const signal of ['SIGINT', 'SIGTERM'] as const) process.rawListeners(signal).at(-1)?.(signal);
    await running;
  }

  someFlags(line: string) {
    const debug = line.startsWith('validate') ? [] : ['--debug'];
    return this.trial.pick([[], ['--json'], debug]);
  }

  async run(line: string, ...flags: string[]) {
    const words = line.split(' ');
    const args = words.flatMap((word) => ({ [INPUTS]: this.#inputs, [HOST]: this.#host })[word] ?? word);
    const cloud = words[0] === 'validate' ? [] : ['--sandbox'];
    if (words[0] === 'validate') args.splice(args.indexOf('-t'), 1);
    this.trial.log.push(`\n$ hearth ${[...args, ...flags].join(' ')}`);
    const result = await runCommand([...args, ...flags, ...cloud], this.#env, this.#clock);
    this.transcript.record(`hearth ${words[0]}`, result.stderr + result.stdout);
    if (result.stderr.includes('internal-error'))
      this.trial.violate(`hearth ${words[0]} crashed`, result.stderr);
    return result;
  }

  #write(name: string, text: string) {
    const path = join(this.folder, name);
    writeFileSync(path, text);
    return path;
  }
}
