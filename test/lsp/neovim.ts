// A headless Neovim, set up as the manual says, with the built command as its `hearth`.
import { spawn, spawnSync } from 'node:child_process';
import { once } from 'node:events';
import { mkdirSync, mkdtempSync, readFileSync, realpathSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { delimiter, dirname, join } from 'node:path';
import { createInterface } from 'node:readline';
import { checkout, hearthBin } from '../support/cli.ts';

/** In CI, a missing program fails the tests that need it. */
export const hasNeovim = !spawnSync('nvim', ['--version']).error || Boolean(process.env.CI);

export const CURSOR = '¦';

export class Neovim {
  readonly #home = realpathSync(mkdtempSync(join(tmpdir(), 'hearth-neovim-')));
  readonly #process;
  readonly #answers;
  #folder = '';

  constructor() {
    const home = this.#home;
    const manual = readFileSync(join(checkout, 'docs/editors.md'), 'utf8');
    writeFileSync(join(home, 'init.lua'), /```lua\n(.*?)```/s.exec(manual)?.[1] ?? '');
    writeFileSync(join(home, 'hearth'), `#!/bin/sh\nexec "${process.execPath}" "${hearthBin}" "$@"\n`, {
      mode: 0o755,
    });
    // With one root, all tests share a server.
    mkdirSync(join(home, '.git'));
    const script = [join(import.meta.dirname, 'driver.lua'), 'init.lua'];
    this.#process = spawn('nvim', ['--clean', '--headless', '-l', ...script], {
      cwd: home,
      env: { HOME: home, PATH: home + delimiter + process.env.PATH, LANG: 'C.UTF-8' },
      stdio: ['pipe', 'pipe', 'ignore'],
    });
    this.#answers = createInterface(this.#process.stdout)[Symbol.asyncIterator]();
  }

  /** Closes all files, and moves to a new folder that has these. */
  async start(files: Record<string, string>) {
    await this.call('reset');
    if (this.#folder) rmSync(this.#folder, { recursive: true });
    this.#folder = mkdtempSync(join(this.#home, 'wörk '));
    for (const [name, text] of Object.entries(files)) {
      mkdirSync(dirname(this.path(name)), { recursive: true });
      writeFileSync(this.path(name), text);
    }
  }

  path(name: string) {
    return join(this.#folder, name);
  }

  open(name: string, text?: string) {
    return this.call('open', this.path(name), text);
  }

  /** Opens a file with a part of its saved text typed over. Without `typed`, the cursor goes to where the part has it. */
  edit(name: string, part: string, typed = part) {
    const saved = readFileSync(this.path(name), 'utf8').replaceAll('\r\n', '\n').trim();
    const old = part.replace(CURSOR, '');
    if (!saved.includes(old)) throw new Error(`${name} has no "${old}".`);
    return this.open(
      name,
      saved.replace(old, () => typed),
    );
  }

  text(name: string): Promise<string> {
    return this.call('text', this.path(name));
  }

  findings(name: string): Promise<string[]> {
    return this.call('findings', this.path(name));
  }

  /** Runs one of the actions of `driver.lua`. */
  async call(action: string, ...args: unknown[]) {
    this.#process.stdin.write(`${JSON.stringify([action, ...args])}\n`);
    const { result, error } = JSON.parse((await this.#answers.next()).value);
    if (error) throw new Error(error);
    return result;
  }

  async close() {
    this.#process.stdin.end();
    await once(this.#process, 'close');
    rmSync(this.#home, { recursive: true, force: true });
  }
}
