import { toRepr } from '../../document/index.ts';
import { compilePattern, type Pattern } from '../../regex/index.ts';
import { spend } from './budget.ts';
import { Special } from './item.ts';

const FLAG_NAMES: Readonly<Record<string, string>> = { i: 'IGNORECASE', m: 'MULTILINE', s: 'DOTALL' };

/** A step of the matcher is far cheaper than one of the evaluator. */
const MATCH_STEP = 0.25;

export class Regex extends Special {
  readonly description = 'a regular expression';
  readonly pattern: Pattern;

  constructor(
    source: string,
    private readonly flags: string = '',
  ) {
    super();
    spend(20 + source.length * 2);
    this.pattern = compilePattern(source, flags, (steps) => spend(steps * MATCH_STEP));
  }

  override get identity(): string {
    return this.repr;
  }

  override get repr(): string {
    const flags = Array.from(this.flags, (flag) => `re.${FLAG_NAMES[flag]}`).join('|');
    return `re.compile(${toRepr(this.pattern.source)}${flags && `, ${flags}`})`;
  }

  isFoundIn(text: string): boolean {
    return this.pattern.search(text) !== undefined;
  }
}
