import { setImmediate } from 'node:timers/promises';
import type { Diagnostic } from '../../document/index.ts';
import type { StackInputs } from '../../template/index.ts';
import { perform, type Task, type Verdict } from './task.ts';
import { Threads } from './threads.ts';

/**
 * Checks templates as they arrive, so that none can hold up other requests. Each project has one check under way
 * at a time. A check runs in a thread, which is thrown away whole if it passes its limit of time or memory.
 * Cutting a check short in the main thread would leave whatever it was loading or caching half made.
 */
export class Checker {
  readonly #lastInLine = new Map<string, Promise<unknown>>();
  readonly #threads: Threads | undefined;
  readonly #findings = new WeakMap<StackInputs, readonly Diagnostic[]>();

  /**
   * @param threadFile A script that runs `thread.ts`. Without it, checks run in the main thread, with no time
   * limit.
   */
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

  /**
   * The findings of the check of these inputs. There are none for stored inputs, which were checked when they
   * arrived.
   */
  findingsOf(inputs: StackInputs): readonly Diagnostic[] {
    return this.#findings.get(inputs) ?? [];
  }

  async #run(task: Task): Promise<Verdict> {
    return this.#threads ? this.#threads.perform(task) : perform(task);
  }
}
