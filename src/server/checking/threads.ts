import { once } from 'node:events';
import { availableParallelism } from 'node:os';
import { Worker } from 'node:worker_threads';
import pLimit from 'p-limit';
import { type Diagnostic, fail, Source, type Span } from '../../document/index.ts';
import { loadedPlugins } from '../../resources/index.ts';
import type { Task, Verdict } from './task.ts';

const HEAP_MIB = 512;

/**
 * The least size of the pool. Even on a small machine, a few projects with slow templates must not take every
 * thread.
 */
const FEWEST_THREADS = 4;

/**
 * How long an idle thread is kept. A used thread is several times faster than a new one, but an idle service
 * should hold none.
 */
const IDLE_MILLISECONDS = 10_000;

/** Performs tasks off the thread that answers requests, within limits of time and memory. */
export class Threads {
  readonly #limit = pLimit(Math.max(FEWEST_THREADS, availableParallelism() - 1));
  readonly #idle: { readonly thread: Worker; readonly ending: NodeJS.Timeout }[] = [];

  /** @param file A script that runs `thread.ts`. */
  constructor(
    private readonly file: URL,
    private readonly mostSeconds: number,
  ) {}

  perform(task: Task): Promise<Verdict> {
    return this.#limit(async () => {
      const thread = this.#take();
      try {
        thread.postMessage(task);
        const signal = AbortSignal.timeout(this.mostSeconds * 1000);
        const [verdict] = (await once(thread, 'message', { signal })) as [Verdict];
        this.#keep(thread);
        return { ...verdict, findings: withSources(verdict.findings) };
      } catch (error) {
        await thread.terminate();
        const { code } = error as NodeJS.ErrnoException;
        if (code !== 'ABORT_ERR' && code !== 'ERR_WORKER_OUT_OF_MEMORY') throw error;
        return fail(
          'over-limit',
          `Checking the template takes more than ${this.mostSeconds} seconds or ${HEAP_MIB} MiB.`,
        );
      }
    });
  }

  #take(): Worker {
    const kept = this.#idle.pop();
    clearTimeout(kept?.ending);
    return (
      kept?.thread ??
      new Worker(this.file, {
        workerData: loadedPlugins(),
        resourceLimits: { maxOldGenerationSizeMb: HEAP_MIB },
      })
    );
  }

  #keep(thread: Worker): void {
    thread.unref();
    const ending = setTimeout(() => this.#idle.shift()?.thread.terminate(), IDLE_MILLISECONDS).unref();
    this.#idle.push({ thread, ending });
  }
}

/** Rebuilds each finding's `Source`, which loses its methods on the way from a thread. */
function withSources(findings: readonly Diagnostic[]): Diagnostic[] {
  const sources = new Map<object, Source>();
  const revive = ({ source: bare, start, end }: Span): Span => {
    const source = sources.get(bare) ?? new Source(bare.name, bare.text);
    sources.set(bare, source);
    return source.span(start, end);
  };
  return findings.map((finding) => ({ ...finding, span: finding.span && revive(finding.span), related: [] }));
}
