/** Work that the cloud has accepted and will have done by `due`. */
export interface Task {
  readonly id: string;
  readonly due: number;
  readonly step: string;
  readonly argument: unknown;
}

/** Tasks in the order that they fall due. */
export class Agenda {
  readonly #queue: Task[] = [];

  add(task: Task): void {
    this.#queue.splice(this.#queue.findLastIndex(({ due }) => due <= task.due) + 1, 0, task);
  }

  takeDue(now: number): Task | undefined {
    const [next] = this.#queue;
    return next && next.due <= now ? this.#queue.shift() : undefined;
  }
}
