import type { Look, Repeat, Term } from './tree.ts';

/** What is left to match, as a linked list, so that a choice point keeps it at no cost. */
type Rest = { readonly task: Task; readonly next: Rest } | undefined;

type Task =
  | Term
  | { readonly kind: 'close'; readonly index: number; readonly start: number }
  | { readonly kind: 'resume'; readonly terms: readonly Term[]; readonly from: number }
  | { readonly kind: 'again'; readonly repeat: Repeat; readonly count: number; readonly lastAt: number };

/** The groups captured so far, latest first. */
type Captures =
  | { readonly index: number; readonly start: number; readonly end: number; readonly earlier: Captures }
  | undefined;

interface State {
  at: number;
  rest: Rest;
  captures: Captures;
}

export type Range = readonly [start: number, end: number];

/**
 * A backtracking matcher with Python's semantics. JavaScript's own cannot be given a budget, lacks
 * conditions and atomic groups, and differs on groups that repeat or take no part.
 */
export class Matcher {
  /** @param spend Called for each piece of work. It throws to end a match that has gone on too long. */
  constructor(
    private readonly chars: readonly string[],
    private readonly spend: (steps: number) => void,
  ) {}

  /** The range of the match at `at`, as group 0, and of each group that took part. */
  match(root: Term, at: number, mayEndAt: (end: number) => boolean): Map<number, Range> | undefined {
    const state = this.#run(root, at, undefined, mayEndAt);
    if (!state) return undefined;
    const ranges = new Map<number, Range>([[0, [at, state.at]]]);
    for (let capture = state.captures; capture; capture = capture.earlier) {
      if (!ranges.has(capture.index)) ranges.set(capture.index, [capture.start, capture.end]);
    }
    return ranges;
  }

  #run(term: Term, at: number, captures: Captures, mayEndAt?: (end: number) => boolean): State | undefined {
    const choices: State[] = [];
    let state: State | undefined = { at, captures, rest: { task: term, next: undefined } };
    while (state) {
      this.spend(1);
      const { rest } = state;
      if (!rest && (!mayEndAt || mayEndAt(state.at))) return state;
      state.rest = rest?.next;
      if (!rest || !this.#step(rest.task, state, choices)) state = choices.pop();
    }
    return undefined;
  }

  /** Moves `state` past one task, and leaves its other ways forward in `choices`. False is a dead end. */
  #step(task: Task, state: State, choices: State[]): boolean {
    switch (task.kind) {
      case 'char': {
        const char = this.chars[state.at++];
        return char !== undefined && task.test(char);
      }
      case 'position':
        return task.test(this.chars, state.at);
      case 'sequence':
      case 'resume': {
        const from = task.kind === 'resume' ? task.from : 0;
        if (from + 1 < task.terms.length) queue(state, { kind: 'resume', terms: task.terms, from: from + 1 });
        const term = task.terms[from];
        return !term || this.#step(term, state, choices);
      }
      case 'choice':
        this.spend(task.options.length);
        for (const option of task.options.toReversed()) choices.push(queue({ ...state }, option));
        return false;
      case 'group':
        queue(queue(state, { kind: 'close', index: task.index, start: state.at }), task.body);
        return true;
      case 'close':
        state.captures = { index: task.index, start: task.start, end: state.at, earlier: state.captures };
        return true;
      case 'condition':
        queue(state, this.#captured(state, task.index) ? task.yes : task.no);
        return true;
      case 'reference':
        return this.#matchAgain(state, task.index, task.ignoreCase);
      case 'atomic': {
        const end = this.#run(task.body, state.at, state.captures);
        if (end) Object.assign(state, { at: end.at, captures: end.captures });
        return end !== undefined;
      }
      case 'look':
        return this.#look(task, state);
      case 'repeat':
        return this.#repeat(task, 0, -1, state, choices);
      case 'again':
        return this.#repeat(task.repeat, task.count, task.lastAt, state, choices);
    }
  }

  #repeat(repeat: Repeat, count: number, lastAt: number, state: State, choices: State[]): boolean {
    const required = count < repeat.min;
    // A round that matched nothing would match nothing for ever.
    if (!required && (count >= repeat.max || state.at === lastAt)) return true;
    const again: Task = { kind: 'again', repeat, count: count + 1, lastAt: required ? -1 : state.at };
    if (required) {
      queue(queue(state, again), repeat.body);
    } else {
      const later = { ...state };
      choices.push(later);
      queue(queue(repeat.lazy ? later : state, again), repeat.body);
    }
    return true;
  }

  #look({ body, behind, negated }: Look, state: State): boolean {
    const end = state.at < behind ? undefined : this.#run(body, state.at - behind, state.captures);
    if (end && !negated) state.captures = end.captures;
    return (end === undefined) === negated;
  }

  #matchAgain(state: State, index: number, ignoreCase: boolean): boolean {
    const capture = this.#captured(state, index);
    if (!capture) return false;
    for (let from = capture.start; from < capture.end; from++) {
      this.spend(1);
      const [wanted, found] = [this.chars[from], this.chars[state.at++]];
      if (ignoreCase ? wanted?.toLowerCase() !== found?.toLowerCase() : wanted !== found) return false;
    }
    return true;
  }

  #captured(state: State, index: number): Captures {
    let capture = state.captures;
    for (; capture && capture.index !== index; capture = capture.earlier) this.spend(1);
    return capture;
  }
}

/** Makes `task` the next thing that `state` must match. */
function queue(state: State, task: Task): State {
  state.rest = { task, next: state.rest };
  return state;
}
