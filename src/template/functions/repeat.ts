import {
  type Dict,
  fail,
  isDict,
  isList,
  isUnknown,
  type List,
  type Scalar,
  UNKNOWN,
  type Value,
} from '../../document/index.ts';
import { checkSize, measure } from '../evaluation/measure.ts';
import { ITEM_SIZE, MAX_REPEAT_COPIES } from '../limits.ts';
import { argumentMap, type Call, checkMap, refuse, type TemplateFunction, wrongType } from './function.ts';

interface Rules {
  /** `for_each` accepts a map, and iterates over its keys. */
  readonly acceptsMaps?: boolean;
  /** `permutations: false` is supported, which pairs the lists' items by position. */
  readonly zips?: boolean;
}

/** Each placeholder with its replacement in one copy, in the order in which they are applied. */
type Substitutions = readonly (readonly [placeholder: Scalar, item: Value])[];

export function repeat(rules: Rules): TemplateFunction {
  return {
    usage: '{template: ANYTHING, for_each: {PLACEHOLDER: [STRING, ...], ...}}',
    omittedIsNull: true,
    check(written) {
      const args = argumentMap(written, ['template', 'for_each']);
      checkMap(args.get('for_each'), 'its for_each');
      const permutations = args.get('permutations');
      if (rules.zips && permutations !== undefined && typeof permutations !== 'boolean') {
        wrongType('true or false as its permutations', permutations);
      }
    },
    apply(args, call) {
      const given = args as Dict;
      const forEach = given.get('for_each');
      checkMap(forEach, 'its for_each');
      if (!isDict(forEach)) return UNKNOWN;
      if (forEach.size === 0) return refuse('needs a placeholder in its for_each');

      const zips = rules.zips === true && given.get('permutations') === false;
      const lists = [...forEach.values()].map((items) => itemsOf(items, rules.acceptsMaps === true && !zips));
      if (!lists.every((items) => items !== undefined)) return UNKNOWN;
      const rows = zips ? zippedRows(lists) : everyCombination(lists.map((items) => items ?? []));
      return copies(given.get('template') ?? null, [...forEach.keys()], rows, call);
    },
  };
}

/** The items that one placeholder takes, or `undefined` if they are unknown. */
function itemsOf(items: Value, acceptsMaps: boolean): List | null | undefined {
  if (isUnknown(items)) return undefined;
  if (items === null || isList(items)) return items;
  return acceptsMaps && isDict(items) ? [...items.keys()] : wrongType('a list for each placeholder', items);
}

interface Rows {
  readonly count: number;
  row(index: number): List;
}

function zippedRows(lists: readonly (List | null)[]): Rows {
  const lengths = new Set(lists.flatMap((items) => items?.length ?? []));
  if (lengths.size > 1) refuse('needs lists of one length when permutations is false');
  const [count = 0] = lists.includes(null) ? [] : lengths;
  return { count, row: (index) => lists.map((items) => items?.[index] ?? null) };
}

/** The Cartesian product of the lists. The last list varies fastest. */
function everyCombination(lists: readonly List[]): Rows {
  const count = lists.some((items) => items.length === 0)
    ? 0
    : lists.reduce((total, items) => total * items.length, 1);
  const row = (index: number): List => {
    let stride = count;
    return lists.map((items) => {
      stride /= items.length;
      return items[Math.floor(index / stride) % items.length] ?? null;
    });
  };
  return { count, row };
}

function copies(template: Value, placeholders: readonly Scalar[], rows: Rows, call: Call): List {
  if (rows.count > MAX_REPEAT_COPIES) {
    fail('too-large', `This repeat makes more than ${MAX_REPEAT_COPIES.toLocaleString('en')} copies.`);
  }
  const size = rows.count * (measure(template).size + ITEM_SIZE);
  checkSize(size);
  call.spend(size * Math.max(2, placeholders.length / 4));
  return Array.from({ length: rows.count }, (_, index) => {
    const row = rows.row(index);
    return fill(
      template,
      placeholders.map((placeholder, at) => [placeholder, row[at] ?? null]),
      call,
    );
  });
}

function fill(template: Value, substitutions: Substitutions, call: Call): Value {
  if (typeof template === 'string') return fillText(template, substitutions, call) ?? UNKNOWN;
  if (isList(template)) return template.map((item) => fill(item, substitutions, call));
  // An unknown may contain a placeholder, so its copy must not compare equal to it.
  if (!isDict(template)) return isUnknown(template) ? UNKNOWN : template;

  const filled = new Map<Scalar, Value>();
  for (const [key, item] of template) {
    const filledKey = typeof key === 'string' ? fillText(key, substitutions, call) : key;
    if (filledKey === undefined) return UNKNOWN;
    filled.set(filledKey, fill(item, substitutions, call));
  }
  return filled;
}

/** Replaces the placeholders in a string. Returns `undefined` if the result depends on an unknown. */
function fillText(template: string, substitutions: Substitutions, call: Call): string | undefined {
  let text = template;
  for (const [placeholder, item] of substitutions) {
    if (typeof placeholder !== 'string') return wrongType('strings as placeholders', placeholder);
    if (typeof item !== 'string' && !isUnknown(item))
      return wrongType('strings in the lists of its for_each', item);
    if (!text.includes(placeholder)) continue;
    if (isUnknown(item)) return undefined;
    const parts = placeholder === '' ? ['', ...text, ''] : text.split(placeholder);
    const size = text.length + (parts.length - 1) * item.length;
    checkSize(size);
    call.spend(size);
    text = parts.join(item);
  }
  return text;
}
