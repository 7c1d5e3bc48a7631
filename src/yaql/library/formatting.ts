import { hexEscape } from '../../document/index.ts';
import { checkBytes, spend } from '../runtime/budget.ts';
import { pythonRepr, pythonText } from '../runtime/convert.ts';
import { refuse } from '../runtime/errors.ts';
import { type Item, isSequence, Mapping } from '../runtime/item.ts';
import type { Overload } from '../runtime/scope.ts';
import { anything, funcOrMethod, keywords, rest, text } from '../runtime/signature.ts';
import { formatWith } from './format-spec.ts';

const PIECE = /\{\{|\}\}|\{((?:[^{}]|\{[^{}]*\})*)\}|[{}]/g;
const FIELD = /^([^.[!:]*)((?:\[[^\]]+\])*)(?:!([rsa]))?(?::(.*))?$/s;

export const formatting: readonly Overload[] = [
  funcOrMethod(
    'format',
    { template: text, values: rest(anything), named: keywords },
    ({ template, values, named }) => new Formatter(values, named).fill(template),
  ),
];

/** Python's `str.format`, without `{0.name}`, which would read the attributes of Python's own objects. */
class Formatter {
  #next = 0;
  #isNumbered = false;

  constructor(
    private readonly values: readonly Item[],
    private readonly named: ReadonlyMap<string, Item>,
  ) {}

  fill(template: string): string {
    let length = 0;
    return template.replace(PIECE, (piece, field: string | undefined) => {
      if (piece.length === 1)
        refuse(`A YAQL format string has a lone "${piece}".`, 'Write it twice to keep it.');
      const filled = field === undefined ? piece.charAt(0) : this.#field(field);
      length += filled.length;
      checkBytes(length);
      return filled;
    });
  }

  #field(field: string): string {
    spend(5);
    const [, name = '', indexes = '', conversion, spec = ''] =
      FIELD.exec(field) ??
      refuse(
        `The field {${field}} of a YAQL format string is not supported.`,
        "Read a map's key as {0[key]}.",
      );
    const keys = indexes.match(/(?<=\[)[^\]]+/g) ?? [];
    const item = keys.reduce(indexed, this.#argument(name));
    if (item === undefined) refuse(`YAQL's format() has no value for {${field}}.`);
    return formatWith(conversion ? converted(item, conversion) : item, this.fill(spec));
  }

  #argument(name: string): Item | undefined {
    if (!/^\d*$/.test(name)) return this.named.get(name);
    this.#isNumbered ||= name !== '';
    const item = this.values[name === '' ? this.#next++ : Number(name)];
    if (this.#isNumbered && this.#next > 0) refuse('A YAQL format string cannot mix {} with {0}.');
    return item;
  }
}

function indexed(item: Item | undefined, key: string): Item | undefined {
  const isNumber = /^\d+$/.test(key);
  if (item instanceof Mapping) return item.get(isNumber ? BigInt(key) : key);
  return isNumber && (isSequence(item) || typeof item === 'string') ? [...item][Number(key)] : undefined;
}

function converted(item: Item, conversion: string): string {
  if (conversion === 's') return pythonText(item);
  return conversion === 'r' ? pythonRepr(item) : pythonRepr(item).replace(/\P{ASCII}/gu, hexEscape);
}
