import { spawn } from 'node:child_process';
import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join, resolve } from 'node:path';
import { onTestFinished } from 'vitest';

export const checkout = resolve(import.meta.dirname, '../..');

/** The test commands build it first. */
export const hearthBin = resolve(checkout, process.env.HEARTH_BIN ?? 'dist/hearth.js');

export interface Result {
  readonly status: number | null;
  readonly stdout: string;
  readonly stderr: string;
}

/** A user with a working folder and a state of their own, and none of this machine's `OS_*` settings. */
export class Shell {
  readonly folder = mkdtempSync(join(tmpdir(), 'hearth-test-'));
  readonly home = join(this.folder, 'state');

  /** Make it inside a test, which removes the folder. */
  constructor(public env: Record<string, string | undefined> = {}) {
    onTestFinished(() => rmSync(this.folder, { recursive: true, force: true }));
  }

  /** Data is written as a template of the newest HOT version. */
  write(name: string, content: string | Buffer | object) {
    const path = join(this.folder, name);
    mkdirSync(dirname(path), { recursive: true });
    const isRaw = typeof content === 'string' || Buffer.isBuffer(content);
    writeFileSync(
      path,
      isRaw ? content : JSON.stringify({ heat_template_version: '2021-04-16', ...content }, null, 1),
    );
    return name;
  }

  start(...args: string[]) {
    return this.#spawn(process.execPath, [hearthBin, ...args]);
  }

  /** Runs a line of Bash, in which `hearth` is the command. A pipe fails if any part of it does. */
  script(line: string) {
    const prelude = 'set -o pipefail; hearth() { "$NODE" "$BIN" "$@"; }; NODE=$1 BIN=$2';
    return this.#spawn('bash', ['-c', `${prelude}; ${line}`, 'bash', process.execPath, hearthBin]).result;
  }

  #spawn(program: string, args: string[]) {
    const env = { PATH: process.env.PATH, HOME: this.folder, HEARTH_HOME: this.home, ...this.env };
    const child = spawn(program, args, {
      cwd: this.folder,
      env,
      stdio: ['ignore', 'pipe', 'pipe'],
    });
    const heard = { stdout: '', stderr: '' };
    for (const stream of ['stdout', 'stderr'] as const) {
      child[stream].setEncoding('utf8').on('data', (text) => {
        heard[stream] += text;
      });
    }
    const result = new Promise<Result>((done) => child.on('close', (status) => done({ status, ...heard })));
    /** Resolves once standard error has shown `text`. */
    const shows = (text: string) =>
      new Promise<void>((seen, missed) => {
        const look = () => heard.stderr.includes(text) && seen();
        child.stderr.on('data', look);
        look();
        result.then(() => missed(new Error(`It ended without showing "${text}":\n${heard.stderr}`)));
      });
    return { child, result, shows };
  }

  run(...args: string[]) {
    return this.start(...args).result;
  }

  /** Runs a command that must succeed. */
  async ok(...args: string[]) {
    const result = await this.run(...args);
    if (result.status !== 0)
      throw new Error(`hearth ${args.join(' ')} ended with ${result.status}:\n${result.stderr}`);
    return result;
  }

  async json(...args: string[]) {
    return JSON.parse((await this.ok(...args, '--json')).stdout);
  }
}
