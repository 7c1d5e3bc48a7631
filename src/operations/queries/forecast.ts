import { arrange, Multimap } from '../../graph/index.ts';
import type { Change } from '../../plan/index.ts';
import type { Action, StackEvent } from '../../state/index.ts';
import type { Session } from '../session/session.ts';

/** The work that each kind of change is. */
const ACTIONS: Readonly<Partial<Record<Change['action'], readonly Action[]>>> = {
  create: ['CREATE'],
  update: ['UPDATE'],
  replace: ['CREATE', 'DELETE'],
  delete: ['DELETE'],
};

interface Work {
  readonly address: string;
  readonly type: string;
  readonly action: Action;
  readonly began?: number;
}

export interface Estimate {
  readonly milliseconds: number;
  /** Some of the work is like none that was done before, or has taken longer already. */
  readonly isLowerBound: boolean;
}

/** How far one stack's run has come, and how long the rest took in the stack's earlier runs. */
export class Forecast {
  done = 0;
  readonly #left = new Map<string, Work>();
  #history = new History([]);

  /** An uncertain change counts only once its work begins. */
  constructor(changes: readonly Change[]) {
    for (const { resource: address, type, action, certain, before, after } of changes) {
      const isObject = before !== null || after !== null;
      for (const one of certain && isObject ? (ACTIONS[action] ?? []) : [])
        this.#left.set(keyOf({ address, action: one }), { address, type, action: one });
    }
  }

  get left(): number {
    return this.#left.size;
  }

  get hasBegun(): boolean {
    return this.done > 0 || [...this.#left.values()].some(({ began }) => began !== undefined);
  }

  /** Learns from the events that the stack had before `time`. */
  async learn({ store }: Session, name: string, time: number): Promise<void> {
    const [stack] = await store.stacks(name);
    const events = stack ? await store.events(stack.record.id) : [];
    this.#history = new History(events.filter((event) => event.time < time));
  }

  add(event: StackEvent): void {
    const { address, type, action, status, time } = event;
    // A failed run leaves work that its rollback will not do.
    if (address === '' && status !== 'IN_PROGRESS') this.#left.clear();
    if (!isAboutWork(event)) return;
    const key = keyOf(event);
    if (status === 'IN_PROGRESS')
      this.#left.set(key, { address, type, action, began: this.#left.get(key)?.began ?? time });
    else if (this.#left.delete(key) && status === 'COMPLETE') this.done++;
  }

  /** `undefined` if earlier runs tell nothing of the time that is left. */
  estimate(now: number): Estimate | undefined {
    const building = new Map<string, number>();
    const deleting = new Map<string, number>();
    let isLowerBound = false;
    for (const work of this.#left.values()) {
      const left = (this.#history.durationOf(work) ?? -1) - (now - (work.began ?? now));
      isLowerBound ||= left < 0;
      const phase = work.action === 'DELETE' ? deleting : building;
      const pattern = patternOf(work.address);
      phase.set(pattern, Math.max(phase.get(pattern) ?? 0, left));
    }
    // Deleting begins once everything else is built. It takes a chain in reverse, which is just as long.
    const milliseconds = this.#history.longestChain(building) + this.#history.longestChain(deleting);
    return milliseconds > 0 ? { milliseconds, isLowerBound } : undefined;
  }
}

/** How long work took in earlier runs, and what it waited for. */
class History {
  readonly #byPattern = new Map<string, number>();
  readonly #byType = new Map<string, number>();
  readonly #needs = new Multimap<string, string>();

  constructor(events: readonly StackEvent[]) {
    const begun = new Map<string, number>();
    let run = new Map<string, number>();
    for (const event of events) {
      const { address, type, action, status, time, needs = [], origin } = event;
      if (origin) {
        begun.clear();
        run = new Map();
      }
      const pattern = patternOf(address);
      for (const needed of needs) this.#needs.add(pattern, patternOf(needed));
      if (!isAboutWork(event)) continue;
      const began = begun.get(keyOf(event));
      if (status === 'IN_PROGRESS') begun.set(keyOf(event), began ?? time);
      else begun.delete(keyOf(event));
      if (status !== 'COMPLETE' || began === undefined) continue;
      // A group takes as long as its slowest member did, in the last run that worked on it.
      const key = `${action} ${pattern}`;
      const slowest = Math.max(run.get(key) ?? 0, time - began);
      run.set(key, slowest);
      this.#byPattern.set(key, slowest);
      this.#byType.set(`${action} ${type}`, slowest);
    }
  }

  durationOf({ address, type, action }: Work): number | undefined {
    return this.#byPattern.get(`${action} ${patternOf(address)}`) ?? this.#byType.get(`${action} ${type}`);
  }

  /** The longest that a chain of these takes, each waiting for the one before. */
  longestChain(durations: ReadonlyMap<string, number>): number {
    // To depend on a nested stack is to depend on all that is in it.
    const within = new Multimap<string, string>();
    for (const pattern of durations.keys())
      for (const outer of patternsDownTo(pattern)) within.add(outer, pattern);
    const waitsOf = (pattern: string): string[] =>
      [...this.#needs.get(pattern)].flatMap((needed) => [...within.get(needed)]);
    // Runs of different templates may disagree about the order, which makes a cycle.
    const graph = arrange(new Map([...durations.keys()].map((one) => [one, waitsOf(one)])), () => 0);

    const ends = new Map<string, number>();
    let longest = 0;
    for (const [pattern, waits] of graph) {
      const start = [...waits].reduce((latest, other) => Math.max(latest, ends.get(other) ?? 0), 0);
      const end = start + (durations.get(pattern) ?? 0);
      ends.set(pattern, end);
      longest = Math.max(longest, end);
    }
    return longest;
  }
}

/** A nested stack does no work of its own, and a pause at a hook is no work. */
function isAboutWork({ address, nestedName, hook }: StackEvent): boolean {
  return address !== '' && nestedName === undefined && hook === undefined;
}

/** One address can have an object that is built and another that is deleted. */
function keyOf({ address, action }: Pick<Work, 'address' | 'action'>): string {
  return `${action === 'DELETE' ? 'delete' : 'build'} ${address}`;
}

/** The address with `*` for each index, so that a group's new members are taken to be like its old ones. */
function patternOf(address: string): string {
  return address.replace(/\/\d+(?=\/|$)/g, '/*');
}

function patternsDownTo(pattern: string): string[] {
  const names = pattern.split('/');
  return names.map((_, index) => names.slice(0, index + 1).join('/'));
}
