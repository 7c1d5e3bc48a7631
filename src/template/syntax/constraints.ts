import {
  Diagnostics,
  type Entry,
  Failure,
  fail,
  isList,
  isNumber,
  type Node,
  type Span,
  toText,
  type Value,
} from '../../document/index.ts';
import { compilePattern } from '../../regex/index.ts';
import type { Constraint } from '../constraint.ts';
import { type Dialect, upgradeHint } from '../dialects.ts';
import type { ParameterType } from '../model.ts';
import { parseNumber } from '../number.ts';
import { convert } from '../parameter-types.ts';
import { contentOf, type Fields, keysNamed, readFields, reportType, stringIn, textOf } from './fields.ts';

const TYPES_BY_KIND: Readonly<Record<Constraint['kind'], readonly ParameterType[]>> = {
  range: ['number'],
  modulo: ['number'],
  length: ['string', 'comma_delimited_list', 'json'],
  values: ['string', 'number', 'boolean', 'comma_delimited_list'],
  pattern: ['string'],
  custom: ['string', 'number', 'boolean', 'comma_delimited_list'],
};

/** If one item has several of these, Heat reads only the first in this order. */
const HOT_KINDS = [
  'range',
  'modulo',
  'length',
  'allowed_values',
  'allowed_pattern',
  'custom_constraint',
] as const;

export function constraintKinds(dialect: Dialect): (typeof HOT_KINDS)[number][] {
  return HOT_KINDS.filter((kind) => kind !== 'modulo' || dialect.features.has('modulo'));
}

export const CFN_CONSTRAINT_KEYS = keysNamed(
  'MinValue',
  'MaxValue',
  'MinLength',
  'MaxLength',
  'AllowedValues',
  'AllowedPattern',
  'ConstraintDescription',
);

type CfnConstraintKey = (typeof CFN_CONSTRAINT_KEYS)[string];

/** Reads the constraints of one parameter, leaving out those that are wrong. */
export class ConstraintReader {
  constructor(
    private readonly type: ParameterType,
    private readonly dialect: Dialect,
    private readonly found: Diagnostics,
  ) {}

  hot(section: Node | undefined): Constraint[] {
    if (section?.kind === 'list') return section.items.flatMap((item) => this.#hotItem(item));
    const isEmpty = !section || (section.kind === 'scalar' && section.value === null);
    if (!isEmpty) reportType(section, 'The constraints', 'a list', this.found);
    return [];
  }

  cfn(fields: Fields<CfnConstraintKey>): Constraint[] {
    const { MinValue, MaxValue, MinLength, MaxLength, AllowedValues, AllowedPattern } = fields;
    const description = textOf(fields.ConstraintDescription);
    return [
      ...this.#read(MinValue ?? MaxValue, description, () => bounds('range', MinValue, MaxValue)),
      ...this.#read(MinLength ?? MaxLength, description, () => bounds('length', MinLength, MaxLength)),
      ...this.#read(AllowedValues, description, (entry) => this.#values(entry)),
      ...this.#read(AllowedPattern, description, pattern),
    ];
  }

  #hotItem(item: Node): Constraint[] {
    const { dialect, found } = this;
    const kinds = constraintKinds(dialect);
    const hintFor = (key: string): string | undefined =>
      key === 'modulo' ? upgradeHint(dialect, (other) => other.features.has('modulo')) : undefined;
    const fields = readFields(
      item,
      { of: 'a constraint', keys: keysNamed(...kinds, 'description'), hintFor },
      found,
    );
    if (!fields) return [];

    const [kind, ...ignored] = kinds.filter((each) => fields[each]);
    for (const other of ignored) {
      found.warn('ignored-key', `Only the ${kind} of this constraint counts, and its ${other} is ignored.`, {
        span: fields[other]?.keySpan,
        hint: 'Make it an item of its own, with a "-".',
      });
    }
    if (kind)
      return this.#read(fields[kind], textOf(fields.description), (entry) => this.#hotKind(kind, entry));
    if (item.kind === 'map' && item.entries.size === Object.keys(fields).length) {
      found.error('bad-constraint', `A constraint needs one of ${kinds.join(', ')}.`, { span: item.span });
    }
    return [];
  }

  #hotKind(kind: (typeof HOT_KINDS)[number], entry: Entry): Constraint {
    switch (kind) {
      case 'range':
      case 'length': {
        const { min, max } = settings(entry, kind, 'min', 'max');
        return bounds(kind, min, max);
      }
      case 'modulo':
        return modulo(settings(entry, kind, 'step', 'offset'));
      case 'allowed_values':
        return this.#values(entry);
      case 'allowed_pattern':
        return pattern(entry);
      case 'custom_constraint':
        return { kind: 'custom', name: toText(contentOf(entry)) };
    }
  }

  #values(entry: Entry): Constraint {
    const allowed = contentOf(entry);
    if (!isList(allowed)) return refuse('The allowed values must be a list.');
    if (this.type === 'comma_delimited_list' || this.type === 'json') return { kind: 'values', allowed };
    const typed = (value: Value): Value =>
      convert(value, this.type) ?? refuse(`Each allowed value must be a ${this.type}.`);
    return { kind: 'values', allowed: allowed.map(typed) };
  }

  #read(
    entry: Entry | undefined,
    description: string | undefined,
    build: (entry: Entry) => Constraint,
  ): Constraint[] {
    if (!entry) return [];
    try {
      const constraint = build(entry);
      if (!TYPES_BY_KIND[constraint.kind].includes(this.type)) {
        refuse(`A parameter of type ${this.type} cannot have this constraint.`);
      }
      return [{ ...constraint, description }];
    } catch (error) {
      if (!(error instanceof Failure)) throw error;
      for (const each of error.diagnostics) this.found.add({ ...each, span: each.span ?? entry.keySpan });
      return [];
    }
  }
}

function refuse(message: string, span?: Span): never {
  return fail('bad-constraint', message, { span });
}

function settings<Key extends string>(entry: Entry, kind: string, ...keys: readonly Key[]): Fields<Key> {
  const found = new Diagnostics();
  const fields = readFields(entry.value, { of: `a ${kind} constraint`, keys: keysNamed(...keys) }, found);
  found.throwIfErrors();
  return fields ?? {};
}

function numberIn(entry: Entry | undefined, whole: boolean): number | undefined {
  const given = contentOf(entry);
  if (given === null) return undefined;
  const number = typeof given === 'string' ? parseNumber(given) : given;
  if ((!isNumber(number) && typeof number !== 'boolean') || (whole && !Number.isInteger(Number(number)))) {
    refuse(`This must be ${whole ? 'a whole number' : 'a number'}.`, entry?.value.span);
  }
  return Number(number);
}

function bounds(kind: 'range' | 'length', least: Entry | undefined, most: Entry | undefined): Constraint {
  const [min, max] = [least, most].map((entry) => numberIn(entry, kind === 'length'));
  if (min === undefined && max === undefined)
    refuse(`A ${kind} constraint needs a minimum, a maximum or both.`);
  return { kind, min, max };
}

function modulo(fields: Fields<'step' | 'offset'>): Constraint {
  const [step, offset] = [fields.step, fields.offset].map((entry) => numberIn(entry, true));
  if (step === undefined || offset === undefined)
    return refuse('A modulo constraint needs a step and an offset.');
  if (Math.abs(offset) >= Math.abs(step) || step * offset < 0) {
    refuse('The offset of a modulo constraint must lie between zero and its step, which cannot be zero.');
  }
  return { kind: 'modulo', step, offset };
}

function pattern(entry: Entry): Constraint {
  const source = stringIn(entry.value) ?? refuse('The allowed pattern must be a string.');
  compilePattern(source);
  return { kind: 'pattern', pattern: source };
}
