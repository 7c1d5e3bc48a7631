import type { Check } from '../workspace/check.ts';
import type { Workspace } from '../workspace/workspace.ts';

/** How long typing must stop before everything is checked. */
const PAUSE_MS = 400;

/** Runs the checks of the open files: for one file after each keystroke, and in full after a pause. */
export class Scheduler {
  readonly #changed = new Set<string>();
  readonly #started = new WeakSet<Check>();
  readonly #stale = new Set<Check>();
  #queue: Promise<void> = Promise.resolve();
  #pause = new AbortController();
  #checks: readonly Check[] = [];

  constructor(
    private readonly workspace: Workspace,
    private readonly publish: (checks: readonly Check[]) => void,
    private readonly onFault: (error: unknown) => void,
  ) {}

  /** Settles once the changes so far have had their first check. */
  get settled(): Promise<void> {
    return this.#queue;
  }

  noteChange(path: string): void {
    this.#pause.abort();
    this.#changed.add(path);
    // Waiting a turn lets the keystrokes that have piled up share one check.
    this.#queue = this.#queue
      .then(() => new Promise((resolve) => setImmediate(resolve)))
      .then(() => this.#checkChanges())
      .catch(this.onFault);
  }

  /** For a file that has changed on disk, which may be one that no check knows yet. */
  noteSaved(path: string): void {
    this.workspace.noteSaved(path);
    for (const check of this.#checks) this.#stale.add(check);
    this.noteChange(path);
  }

  async #checkChanges(): Promise<void> {
    const paths = [...this.#changed];
    if (paths.length === 0) return;
    this.#changed.clear();
    for (const check of this.#activeChecks().filter((each) => this.#started.has(each))) {
      const read = paths.filter((path) => check.reads(path));
      if (read.length > 0) this.#stale.add(check);
      for (const path of read) if (this.workspace.files.open.has(path)) await check.runFor(path);
    }
    await this.#startAndPublish();
    this.#awaitPause();
  }

  /** A check that has been out of use has missed changes, so it starts again. */
  async #startAndPublish(): Promise<void> {
    const unstarted = (): Check | undefined =>
      this.#activeChecks().find((check) => !this.#started.has(check));
    for (let check = unstarted(); check; check = unstarted()) {
      this.#started.add(check);
      await check.run();
    }
    const checks = this.#activeChecks();
    for (const check of this.#checks) if (!checks.includes(check)) this.#started.delete(check);
    this.#checks = checks;
    this.publish(checks);
  }

  #awaitPause(): void {
    this.#pause.abort();
    this.#pause = new AbortController();
    const { signal } = this.#pause;
    const timer = setTimeout(() => this.#checkAll(signal).catch(this.onFault), PAUSE_MS);
    signal.addEventListener('abort', () => clearTimeout(timer));
  }

  async #checkAll(signal: AbortSignal): Promise<void> {
    for (const check of this.#checks.filter((each) => this.#stale.has(each))) {
      await check.run(signal);
      if (signal.aborted) return;
      this.#stale.delete(check);
    }
    await this.#startAndPublish();
  }

  #activeChecks(): Check[] {
    const { workspace } = this;
    return [...new Set([...workspace.files.open.keys()].flatMap((path) => workspace.checksOf(path)))];
  }
}
