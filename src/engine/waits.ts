const MAX_WAITS_NAMED = 3;

/**
 * Tracks the waits that are under way in one run, so that a time-out can say what the run was waiting for.
 */
export class Waits {
  readonly #current = new Set<{ readonly what: string }>();
  readonly #messages = new Map<number, string>();

  /** @param what Completes "waiting for ...". */
  async during<T>(what: string, work: () => Promise<T>): Promise<T> {
    const wait = { what };
    this.#current.add(wait);
    try {
      return await work();
    } finally {
      this.#current.delete(wait);
    }
  }

  /** All the waits that end at one deadline get the same message, so that the user sees one error. */
  timeOutMessage(deadline: number): string {
    const message = this.#messages.get(deadline) ?? `The time limit has passed${this.#summary()}.`;
    this.#messages.set(deadline, message);
    return message;
  }

  #summary(): string {
    const all = [...new Set([...this.#current].map(({ what }) => what))];
    if (all.length === 0) return '';
    const named = all.slice(0, MAX_WAITS_NAMED).join(', and for ');
    const others = all.length - MAX_WAITS_NAMED;
    return ` while waiting for ${named}${others > 0 ? `, and for ${others} more` : ''}`;
  }
}
