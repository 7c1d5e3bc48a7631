import { once } from 'node:events';
import { availableParallelism } from 'node:os';
import { setImmediate } from 'node:timers/promises';
import { createContext, Script } from 'node:vm';
import { Worker } from 'node:worker_threads';
import pLimit from 'p-limit';
import { type Diagnostic, fail, Source, type Span } from '../../document/index.ts';
import type { StackInputs } from '../../template/index.ts';
import { perform, type Task, type Verdict } from './task.ts';

/** Most templates take far less, and starting a thread takes more. */
const IN_PLACE_MILLISECONDS = 50;
const THREAD_HEAP_MIB = 512;

const timed = { script: new Script('work()'), context: createContext() };

/**
 * Checks templates as they arrive, so that none can hold up other requests. Each project has one check under way
 * at a time. One that is not over at once starts again in a thread, where its time and memory are limited.
 */
export class Checker {
  readonly #lastInLine = new Map<string, Promise<unknown>>();
  readonly #threads = pLimit(Math.max(2, availableParallelism() - 1));
  readonly #findings = new WeakMap<StackInputs, readonly Diagnostic[]>();

  /** @param threadFile The built form of `thread.ts`. Without it, every check runs to its end in place. */
  constructor(
    private readonly threadFile: URL | undefined,
    private readonly mostSeconds: number,
  ) {}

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
    const { threadFile } = this;
    if (!threadFile) return perform(task);
    return inPlace(task) ?? this.#threads(() => inThread(task, threadFile, this.mostSeconds));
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

async function inThread(task: Task, file: URL, seconds: number): Promise<Verdict> {
  const resourceLimits = { maxOldGenerationSizeMb: THREAD_HEAP_MIB };
  const thread = new Worker(file, { workerData: task, resourceLimits });
  try {
    const [verdict] = (await once(thread, 'message', { signal: AbortSignal.timeout(seconds * 1000) })) as [
      Verdict,
    ];
    return { ...verdict, findings: withSources(verdict.findings) };
  } catch (error) {
    if (!['ABORT_ERR', 'ERR_WORKER_OUT_OF_MEMORY'].includes((error as NodeJS.ErrnoException).code ?? ''))
      throw error;
    return fail(
      'over-limit',
      `Checking the template takes more than ${seconds} seconds or ${THREAD_HEAP_MIB} MiB.`,
    );
  } finally {
    await thread.terminate();
  }
}

/** A `Source` arrives from a thread without its methods. */
function withSources(findings: readonly Diagnostic[]): Diagnostic[] {
  const sources = new Map<object, Source>();
  const revive = ({ source: bare, start, end }: Span): Span => {
    const source = sources.get(bare) ?? new Source(bare.name, bare.text);
    sources.set(bare, source);
    return source.span(start, end);
  };
  return findings.map((finding) => ({ ...finding, span: finding.span && revive(finding.span), related: [] }));
}
