import type { Stack } from '../generator.ts';
import { chance } from '../seeded-random.ts';
import type { Outcome } from './hearth.ts';

export interface Violation {
  /** Free of ids and values, so that the seeds with one cause can be counted together. */
  readonly cause: string;
  readonly detail: string;
}

/** One property tried on one seed. */
export class Trial {
  readonly violations: Violation[] = [];
  /** What happened, for a replay to show. */
  readonly log: string[] = [];
  /** The situations that came about. A property that meets none proves nothing. */
  readonly met = new Set<string>();
  #draws = 0;

  constructor(readonly seed: number) {}

  get hasFailed() {
    return this.violations.length > 0;
  }

  /** True with this probability. */
  happens(probability: number) {
    return chance(this.seed, 'trial', this.#draws++) < probability;
  }

  pick<const T>(options: readonly T[]) {
    return options[Math.floor(chance(this.seed, 'trial', this.#draws++) * options.length)] as T;
  }

  meet(situation: string) {
    this.met.add(situation);
    this.log.push(`(${situation})`);
  }

  violate(cause: string, detail = '') {
    this.violations.push({ cause, detail });
    this.log.push(`VIOLATION ${cause}: ${detail}`);
  }

  logStack({ template }: Stack) {
    for (const [name, body] of Object.entries(template.resources))
      this.log.push(`  ${name}: ${JSON.stringify(body)}`);
  }

  logOutcome({ plan, errors }: Outcome) {
    const changes = plan?.map(({ resource, action, certain, properties }) => {
      const names = action === 'create' ? '' : properties.map(({ name }) => name).join(' ');
      return `${action}${certain ? '' : '?'} ${resource}${names && ` (${names})`}`;
    });
    if (changes) this.log.push(`plan: ${changes.join(', ') || 'no changes'}`);
    for (const { code, message } of errors) this.log.push(`${code}: ${message}`);
  }
}
