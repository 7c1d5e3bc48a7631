import { type Dict, fromPlain, type Plain, type PlainObject, type Value } from '../../document/index.ts';
import type { Constraint } from '../../template/constraint.ts';
import type { ParameterType } from '../../template/index.ts';
import type { ChangeEffect } from './change-effect.ts';

export type PropertyType = 'string' | 'integer' | 'number' | 'boolean' | 'list' | 'map' | 'any';

/** The type of the parameter that stands for a property in a template. No one type stands for `any`. */
export const PARAMETER_TYPE_FOR: Readonly<Partial<Record<PropertyType, ParameterType>>> = {
  string: 'string',
  integer: 'number',
  number: 'number',
  boolean: 'boolean',
  list: 'comma_delimited_list',
  map: 'json',
};

/** Heat's support statuses. A hidden thing still works, but is not listed. */
export type Support = 'supported' | 'deprecated' | 'hidden' | 'unsupported';

export interface PropertyOptions {
  readonly doc?: string;
  readonly required?: boolean;
  readonly default?: Plain;
  /** What a change does to the object. By default it is replaced. */
  readonly onChange?: 'update' | 'replace' | 'refuse';
  /** What a change really does, where `onChange` is only what Heat's schema says, or does not say enough. */
  readonly whenChanged?: ChangeEffect;
  /** For the type's page: when `planning.judge` decides otherwise, as sentences. */
  readonly changeExceptions?: string;
  readonly constraints?: readonly Constraint[];
  readonly support?: Support;
  /** The property's newer name. The value moves there before any handler or comparison sees it. */
  readonly renamedTo?: string;
  /** The kind of cloud object that the value names, such as `neutron.network`. Handlers get the id. */
  readonly lookup?: string;
  /**
   * The kind of cloud object that the value should name, where only another resource uses it. The plan
   * warns if there is none.
   */
  readonly expects?: string;
  /** Gives the one spelling of a string that has several, such as an IPv6 address. */
  readonly canonical?: (text: string) => string;
  /** The order of the list's items means nothing. */
  readonly unordered?: boolean;
  /** Null means the empty string, not "left out". */
  readonly nullIsEmpty?: boolean;
  readonly secret?: boolean;
  /** Why a value other than the default cannot be deployed. It validates, and the plan refuses it. */
  readonly undeployable?: string;
  /** How the result can depend on earlier values. The plan shows this when the property changes. */
  readonly history?: string;
  /** Heat lists the property, but refuses a template that gives it. */
  readonly unimplemented?: boolean;
}

/** One property's schema. `T` is what handlers get, and exists only for the compiler. */
export interface Property<T = unknown> extends PropertyOptions {
  readonly type: PropertyType;
  readonly items?: Property;
  readonly fields?: Schema;
  /** Handlers get the value itself, with its integers and key order, in place of plain data. */
  readonly exact?: boolean;
  readonly inferred?: T;
}

export type Schema = Readonly<Record<string, Property>>;

/** What handlers get for a schema. */
export type Props<S> = { readonly [K in keyof S]: S[K] extends Property<infer T> ? T : never };

export type AnyProps = Props<Schema>;

type Built<T, O> = Property<O extends { required: true } | { default: unknown } ? T : T | undefined>;
type Builder<T> = <const O extends PropertyOptions = object>(options?: O) => Built<T, O>;

function builder<T>(base: Property): Builder<T> {
  // Every command runs this some 2,000 times as it starts, and a spread takes twice as long.
  return (options) => Object.assign({}, base, options) as never;
}

/** The builders that schemas are written with. */
export const p = {
  string: builder<string>({ type: 'string' }),
  integer: builder<number>({ type: 'integer' }),
  number: builder<number>({ type: 'number' }),
  boolean: builder<boolean>({ type: 'boolean' }),
  /** A list of anything. */
  list: builder<readonly Plain[]>({ type: 'list' }),
  /** A map of anything. */
  map: builder<PlainObject>({ type: 'map' }),
  /** A map of anything, kept exactly. */
  dict: builder<Dict>({ type: 'map', exact: true }),
  any: builder<Value>({ type: 'any', exact: true }),

  /** The name or id of a cloud object of this kind, such as `neutron.network`. Handlers get the id. */
  ref<const O extends PropertyOptions = object>(kind: string, options?: O): Built<string, O> {
    return { type: 'string', lookup: kind, constraints: [custom(kind)], ...options } as never;
  },

  listOf<T, const O extends PropertyOptions = object>(
    items: Property<T>,
    options?: O,
  ): Built<readonly NonNullable<T>[], O> {
    return { type: 'list', items, ...options } as never;
  },

  /** A map with fixed keys. */
  record<S extends Schema, const O extends PropertyOptions = object>(
    fields: S,
    options?: O,
  ): Built<Props<S>, O> {
    return { type: 'map', fields, ...options } as never;
  },
};

export function range(min: number | undefined, max?: number): Constraint {
  return { kind: 'range', min, max };
}

export function length(min: number | undefined, max?: number): Constraint {
  return { kind: 'length', min, max };
}

export function oneOf(...allowed: readonly Plain[]): Constraint {
  return { kind: 'values', allowed: allowed.map(fromPlain) };
}

export function pattern(expression: string): Constraint {
  return { kind: 'pattern', pattern: expression };
}

/** One of Heat's custom constraints, such as `ip_addr` or `nova.flavor`. */
export function custom(name: string): Constraint {
  return { kind: 'custom', name };
}
