import { setImmediate } from 'node:timers/promises';
import { createContext, Script } from 'node:vm';
import type { Diagnostic } from '../../document/index.ts';
import type { StackInputs } from '../../template/index.ts';
import { perform, type Task, type Verdict } from './task.ts';
import { Threads } from './threads.ts';

/** Most templates take far less, and starting a thread takes more. */
const IN_PLACE_MILLISECONDS = 200;

const timed = { script: new Script('work()'), context: createContext() };

/**
 * Checks templates as they arrive, so that none can hold up other requests. Each project has one check under way
 * at a time. One that is not over at once starts again in a thread, where its time and memory are limited.
 */
export class Checker {
  readonly #lastInLine = new Map<string, Promise<unknown>>();
  readonly #threads: Threads | undefined;
  readonly #findings = new WeakMap<StackInputs, readonly Diagnostic[]>();

  /** @param threadFile The built form of `thread.ts`. Without it, every check runs to its end in place. */
  constructor(threadFile: URL | undefined, mostSeconds: number) {
    this.#threads = threadFile && new Threads(threadFile, mostSeconds);
  }

  async check(project: string, task: Task): Promise<Verdict> {
    const verdict = Promise.resolve(this.#lastInLine.get(project)).then(() => this.#run(task));
    const turnEnded = verdict.catch(() => {}).then(() => setImmediate());
    this.#lastInLine.set(project, turnEnded);
    turnEnded.then(() => this.#lastInLine.get(project) === turnEnded && this.#lastInLine.delete(project));
    this.#findings.set(task.inputs, (await verdict).findings);
    return verdict;
  }

  /** Nothing, for inputs that come from the store: they passed when they arrived. */
  findingsOf(inputs: StackInputs): readonly Diagnostic[] {
    return this.#findings.get(inputs) ?? [];
  }

  async #run(task: Task): Promise<Verdict> {
    return this.#threads ? (inPlace(task) ?? this.#threads.perform(task)) : perform(task);
  }
}

/** Only `node:vm` can stop synchronous code. A check changes nothing that outlives it, so stopping one is safe. */
function inPlace(task: Task): Verdict | undefined {
  timed.context.work = () => perform(task);
  try {
    return timed.script.runInContext(timed.context, { timeout: IN_PLACE_MILLISECONDS });
  } catch (error) {
    if ((error as NodeJS.ErrnoException).code === 'ERR_SCRIPT_EXECUTION_TIMEOUT') return undefined;
    throw error;
  } finally {
    timed.context.work = undefined;
  }
}
