import { fail, isList, type Value } from '../../document/index.ts';
import { type Check, PLACEHOLDER } from './check.ts';

const ALWAYS: Check = { kind: 'all', checks: [] };
const NEVER: Check = { kind: 'any', checks: [] };

const CREDENTIAL = /^[A-Za-z_]\w*(\.[A-Za-z_]\w*)*$/;
const QUOTED = /^(?:'([^'\\]*)'|"([^"\\]*)")$/;
const BARE_CONSTANT = /^(True|False|None|0|-?[1-9]\d*)$/;

/** Far more than any real rule has, and few enough for the call stack. */
const MOST_TOKENS = 1000;

/** Reads a rule in oslo.policy's syntax. Where oslo.policy would log a mistake and deny, this fails. */
export function parseRule(rule: Value): Check {
  if (rule === '') return ALWAYS;
  if (typeof rule === 'string') return new ExpressionParser(tokensOf(rule)).whole();
  if (isList(rule)) return parseLists(rule);
  return refuse('it must be a text in quotes, such as "role:admin", "@" for everybody or "!" for nobody');
}

/** The older form: a list of alternatives, each a check or a list of checks that must all pass. */
function parseLists(alternatives: readonly Value[]): Check {
  if (alternatives.length === 0) return ALWAYS;
  const checks = alternatives
    .filter((alternative) => alternative !== '')
    .map((alternative) => (isList(alternative) ? alternative : [alternative]))
    .filter((words) => words.length > 0)
    .map((words): Check => ({ kind: 'all', checks: words.map(parseCheck) }));
  return { kind: 'any', checks };
}

/** A parenthesis is a token only at either end of a word, so that `%(project_id)s` stays whole. */
function tokensOf(text: string): string[] {
  const tokens = text.split(/\s+/).flatMap((word) => {
    const [, opening = '', middle = '', closing = ''] = /^(\(*)(.*?)(\)*)$/.exec(word) ?? [];
    if (/^(['"]).*\1$/.test(middle + closing)) refuse(`${middle} is in quotes, so it is no check`);
    return [...opening, ...(middle ? [middle] : []), ...closing];
  });
  return tokens.length > MOST_TOKENS ? refuse(`it has more than ${MOST_TOKENS} words`) : tokens;
}

/** `not` binds tighter than `and`, and `and` tighter than `or`. */
class ExpressionParser {
  constructor(private readonly tokens: string[]) {}

  whole(): Check {
    const check = this.#alternatives();
    const [extra] = this.tokens;
    return extra === undefined ? check : refuse(`"${extra}" stands where "and" or "or" should`);
  }

  #alternatives(): Check {
    const checks = [this.#conjunction()];
    while (this.#take('or')) checks.push(this.#conjunction());
    return { kind: 'any', checks };
  }

  #conjunction(): Check {
    const checks = [this.#operand()];
    while (this.#take('and')) checks.push(this.#operand());
    return { kind: 'all', checks };
  }

  #operand(): Check {
    if (this.#take('not')) return { kind: 'not', check: this.#operand() };
    if (!this.#take('(')) return parseCheck(this.tokens.shift() ?? refuse('it ends where a check should be'));
    const inner = this.#alternatives();
    return this.#take(')') ? inner : refuse('a ")" is missing');
  }

  #take(token: string): boolean {
    const isNext = this.tokens[0]?.toLowerCase() === token;
    if (isNext) this.tokens.shift();
    return isNext;
  }
}

function parseCheck(word: Value): Check {
  if (word === '@') return ALWAYS;
  if (word === '!') return NEVER;
  if (typeof word !== 'string' || !word.includes(':')) refuse(`"${word}" is not a check such as role:admin`);
  const subject = word.slice(0, word.indexOf(':'));
  const expected = word.slice(subject.length + 1);
  if (subject === 'rule') return { kind: 'rule', name: expected };
  if (subject === 'http' || subject === 'https') refuse('Hearth does not ask other servers for decisions');
  if (expected.replace(PLACEHOLDER, '').includes('%'))
    refuse(`a "%" in "${word}" begins no placeholder such as %(project_id)s`);
  if (subject === 'role') return { kind: 'role', expected };

  const quoted = QUOTED.exec(subject);
  if (quoted) return { kind: 'constant', text: quoted[1] ?? quoted[2] ?? '', expected };
  if (BARE_CONSTANT.test(subject)) return { kind: 'constant', text: subject, expected };
  if (CREDENTIAL.test(subject)) return { kind: 'credential', path: subject.split('.'), expected };
  return refuse(`"${subject}" is neither a constant nor the name of a credential`);
}

function refuse(reason: string): never {
  return fail('bad-config', `The rule cannot be understood: ${reason}.`);
}
