import {
  compareText,
  type DiagnosticCode,
  type Dict,
  describeType,
  didYouMean,
  fromPlain,
  isDict,
  isList,
  isUnknown,
  keyText,
  nearest,
  type Scalar,
  toJson,
  toText,
  UNKNOWN,
  type Value,
} from '../../document/index.ts';
import { checkConstraints, parseNumber } from '../../template/index.ts';
import type { Path, Problem } from './problem.ts';
import type { Property, PropertyType, Schema } from './property.ts';
import { haveKnownShape, propertyAt, toProps } from './props.ts';
import type { Description } from './type.ts';

export interface Normalised {
  readonly values: Dict;
  readonly problems: readonly Problem[];
  /** The properties that Heat accepts and then ignores. */
  readonly warnings: readonly Problem[];
}

/**
 * Gives properties their one canonical form: typed, with old spellings moved and defaults filled in.
 * Create, update and every comparison see only this form. Unknowns pass through unchecked.
 */
export function normalise(type: Description<Schema>, given: Dict): Normalised {
  if (type.open?.properties) return { values: given, problems: [], warnings: [] };
  const typed = normaliseFields(type.properties, given);
  const { values } = typed;
  if (!type.check || typed.problems.length > 0 || !haveKnownShape(type.properties, values)) return typed;

  const problems: Problem[] = [];
  const warnings: Problem[] = [];
  type.check(
    toProps(type.properties, values),
    (path, message, hint) => problems.push({ code: 'invalid-properties', path, message, hint }),
    (key) => (given.get(key) ?? null) !== null,
    (path, message, hint) => warnings.push({ code: 'ignored-property', path, message, hint }),
  );
  return { values, problems, warnings };
}

/** @param noun What the messages call a field. */
export function normaliseFields(schema: Schema, given: Dict, noun: string = 'property'): Normalised {
  const normaliser = new Normaliser(noun);
  return { values: normaliser.fields(schema, given, []), problems: normaliser.problems, warnings: [] };
}

/** Why `value` is not of this type, as "must be a list, not a map", if it is not. Null fits any type. */
export function misfit(type: PropertyType, value: Value): string | undefined {
  if (value === null || isUnknown(value) || coerce(type, value) !== undefined) return undefined;
  return `must be ${TYPE_NAMES[type]}, not ${describeType(value)}`;
}

export function pathText(path: Path): string {
  return path
    .map((step, index) => (typeof step === 'number' ? `[${step}]` : index ? `.${step}` : step))
    .join('');
}

class Normaliser {
  readonly problems: Problem[] = [];

  constructor(private readonly noun: string) {}

  fields(schema: Schema, given: Dict, path: Path): Dict {
    const meant = this.#reportUnknownKeys(schema, given, path);
    const written = new Map<string, Value>();
    const emptied = new Set<string>();
    for (const [key, value] of given) {
      const property = propertyAt(schema, key);
      if (!property) continue;
      const here = [...path, String(key)];
      const name = property.renamedTo ?? String(key);
      if (isLeftOut(property, value)) {
        emptied.add(name);
        // Heat reads a null with no default as the type's empty value, which the constraints may refuse.
        const readsAsEmpty = value === null && property.default === undefined && !property.required;
        if (readsAsEmpty) this.#constrain(property, EMPTY_VALUES[property.type], here, NULL_HINT);
        continue;
      }
      if (written.has(name)) {
        const message = `"${name}" is given twice, once under its old name.`;
        this.#report('invalid-properties', here, message, `Keep only "${name}".`);
      }
      written.set(name, this.#value(property, value ?? (property.nullIsEmpty ? '' : null), here));
    }

    const values = new Map<Scalar, Value>();
    for (const [name, property] of Object.entries(schema)) {
      const value = written.has(name)
        ? written.get(name)
        : this.#fallback(property, emptied.has(name), [...path, name]);
      if (value !== undefined) values.set(name, value);
      else if (property.required && !meant.has(name)) {
        const key = pathText([...path, name]);
        const message = `The ${this.noun} "${key}" is required.`;
        this.problems.push({ code: 'missing-property', path, message, facts: { key } });
      }
    }
    return values;
  }

  #fallback(property: Property, writtenEmpty: boolean, path: Path): Value | undefined {
    if (property.default !== undefined) return this.#typed(property, fromPlain(property.default), path);
    return property.required && writtenEmpty ? this.#value(property, null, path) : undefined;
  }

  /** Returns the properties that were probably meant, so that one slip gives one error. */
  #reportUnknownKeys(schema: Schema, given: Dict, path: Path): Set<string | undefined> {
    const meant = new Set<string | undefined>();
    for (const key of given.keys()) {
      if (propertyAt(schema, key)) continue;
      const name = keyText(key);
      const candidates = Object.keys(schema).filter((candidate) => !given.has(candidate));
      const guess = nearest(name, candidates);
      meant.add(guess && (schema[guess]?.renamedTo ?? guess));
      const message = `There is no ${this.noun} "${pathText([...path, name])}".`;
      this.#report('unknown-property', [...path, name], message, didYouMean(name, candidates));
    }
    return meant;
  }

  #value(property: Property, given: Value, path: Path): Value {
    if (property.unimplemented) {
      const message = `"${pathText(path)}" has no counterpart in OpenStack, so Heat refuses it too.`;
      this.#report('unimplemented-property', path, message, 'Leave it out.');
      return UNKNOWN;
    }
    const value = this.#typed(property, given, path);
    const allowed = this.#constrain(property, value, path, given === null ? NULL_HINT : undefined);
    return allowed && property.canonical && typeof value === 'string' ? property.canonical(value) : value;
  }

  #constrain(property: Property, value: Value, path: Path, hint: string | undefined): boolean {
    const broken = checkConstraints(property.constraints ?? [], value);
    if (broken) this.#report('invalid-value', path, `"${pathText(path)}" is not allowed: ${broken}`, hint);
    return !broken;
  }

  #typed(property: Property, given: Value, path: Path): Value {
    if (isUnknown(given)) return given;
    const value = given === null ? EMPTY_VALUES[property.type] : coerce(property.type, given);
    if (value === undefined) {
      const message = `"${pathText(path)}" ${misfit(property.type, given)}.`;
      this.#report('wrong-type', path, message, property.type === 'string' ? quotingHint(given) : undefined);
      return UNKNOWN;
    }
    const { items, fields, unordered } = property;
    if (fields && isDict(value)) return this.fields(fields, value, path);
    if (!isList(value)) return value;
    const list = items ? value.map((item, index) => this.#value(items, item, [...path, index])) : value;
    return unordered ? inFixedOrder(list) : list;
  }

  #report(code: DiagnosticCode, path: Path, message: string, hint?: string): void {
    this.problems.push({ code, path, message, hint });
  }
}

export function inFixedOrder(list: readonly Value[]): Value[] {
  return list
    .map((item) => ({ item, text: toJson(item) }))
    .sort((left, right) => compareText(left.text, right.text))
    .map(({ item }) => item);
}

const TYPE_NAMES = {
  string: 'a string',
  integer: 'an integer',
  number: 'a number',
  boolean: 'true or false',
  list: 'a list',
  map: 'a map',
  any: 'anything',
} as const;

const EMPTY_VALUES = {
  string: '',
  integer: 0n,
  number: 0n,
  boolean: false,
  list: [],
  map: new Map(),
  any: null,
};

const NULL_HINT = 'It is null, which counts as empty or zero. To do without it, leave the key out.';

/**
 * Whether an empty value counts as absent. Templates pass an empty parameter to mean "no key pair" or "any
 * address".
 */
function isLeftOut(property: Property, value: Value): boolean {
  if (property.nullIsEmpty || property.unimplemented || property.type === 'any') return false;
  return value === null || (value === '' && property.lookup !== undefined);
}

function coerce(type: PropertyType, value: Value): Value | undefined {
  switch (type) {
    case 'any':
      return value;
    case 'string':
      return ['string', 'bigint', 'boolean'].includes(typeof value) ? toText(value) : undefined;
    case 'integer': {
      const number = typeof value === 'string' ? parseNumber(value) : value;
      if (typeof value === 'number' && Number.isFinite(value)) return BigInt(Math.trunc(value));
      return typeof number === 'bigint' || typeof number === 'boolean' ? BigInt(number) : undefined;
    }
    case 'number':
      if (typeof value === 'string') return parseNumber(value);
      if (typeof value === 'boolean') return BigInt(value);
      return typeof value === 'bigint' || typeof value === 'number' ? value : undefined;
    case 'boolean':
      if (typeof value === 'string' && /^(true|false)$/i.test(value)) return value.toLowerCase() === 'true';
      return typeof value === 'boolean' ? value : undefined;
    case 'list':
      return isList(value) ? value : undefined;
    case 'map':
      return isDict(value) ? value : undefined;
  }
}

function quotingHint(given: Value): string | undefined {
  return typeof given === 'number' ? 'Put it in quotes.' : undefined;
}
