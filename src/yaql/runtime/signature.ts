import { type Collection, type Item, isCollection, isNumeric, isSequence, limited, Mapping } from './item.ts';
import type { Argument, Overload, Pair, Parameter, Scope, Unclaimed } from './scope.ts';

/** A parameter that takes one argument, by position or by name. */
export interface Single<T> extends Parameter<T> {
  read(argument: Argument, scope: Scope): (() => T) | undefined;
}

export type Lambda = (...items: Item[]) => Item;

type Define = <Values>(
  name: string,
  parameters: { readonly [Name in keyof Values]: Parameter<Values[Name]> },
  run: (values: Values, scope: Scope) => Item,
) => Overload;

/** The keys of `parameters`, in order, are the names that `name => value` arguments use. */
function definer(form: Overload['form']): Define {
  return (name, parameters, run) => ({
    name,
    form,
    parameters: Object.entries(parameters),
    run: run as Overload['run'],
  });
}

export const func = definer('function');
export const method = definer('method');
export const funcOrMethod = definer('both');

function takeArgument(name: string, { positional, pairs }: Unclaimed): Argument | undefined {
  const argument = positional.shift();
  if (argument) return argument;
  const index = pairs.findLastIndex((pair) => pair.name === name);
  return index < 0 ? undefined : pairs.splice(index, 1)[0]?.value;
}

function single<T>(description: string, read: Single<T>['read']): Single<T> {
  return {
    description,
    read,
    claim(name, unclaimed) {
      const argument = takeArgument(name, unclaimed);
      return argument && read(argument, unclaimed.scope);
    },
  };
}

export function typed<T extends Item>(description: string, fits: (item: Item) => item is T): Single<T> {
  return single(description, (argument) => {
    const item = argument.value();
    return fits(item) ? () => item : undefined;
  });
}

export function instance<T extends Item>(description: string, type: new (...parts: never[]) => T): Single<T> {
  return typed(description, (item): item is T => item instanceof type);
}

function converted<From, To>(parameter: Single<From>, convert: (value: From) => To): Single<To> {
  return single(parameter.description, (argument, scope) => {
    const get = parameter.read(argument, scope);
    return get && (() => convert(get()));
  });
}

export function optional<T>(parameter: Single<T>): Parameter<T | undefined>;
export function optional<T>(parameter: Single<T>, otherwise: T): Parameter<T>;
export function optional<T>(parameter: Single<T>, otherwise?: T): Parameter<T | undefined> {
  return {
    description: `${parameter.description}?`,
    claim(name, unclaimed) {
      const argument = takeArgument(name, unclaimed);
      return argument ? parameter.read(argument, unclaimed.scope) : () => otherwise;
    },
  };
}

export function nullable<T>(parameter: Single<T>): Single<T | null> {
  return single<T | null>(parameter.description, (argument, scope) =>
    argument.value() === null ? () => null : parameter.read(argument, scope),
  );
}

/** An optional parameter for which null is the same as no argument. */
export function maybe<T>(parameter: Single<T>): Parameter<T | null> {
  return optional(nullable(parameter), null);
}

/** All the remaining positional arguments. */
export function rest<T>(parameter: Single<T>): Parameter<T[]> {
  return {
    description: `${parameter.description}...`,
    claim(_, { positional, scope }) {
      const getters = positional.splice(0).map((argument) => argument && parameter.read(argument, scope));
      return getters.every((get) => get !== undefined) ? () => getters.map((get) => get()) : undefined;
    },
  };
}

/** All the `key => value` arguments, with keys of any kind. */
export const pairs: Parameter<Pair[]> = {
  description: 'key => value...',
  claim(_, unclaimed) {
    const claimed = unclaimed.pairs.splice(0);
    return () => claimed;
  },
};

/** All the remaining `name => value` arguments. */
export const keywords: Parameter<Map<string, Item>> = {
  description: 'name => value...',
  claim(_, unclaimed) {
    const claimed = unclaimed.pairs.splice(0);
    if (claimed.some(({ name }) => name === undefined)) return undefined;
    return () => new Map(claimed.map(({ name = '', value }) => [name, value.value()]));
  },
};

export const anything = single<Item>('value', (argument) => {
  const item = argument.value();
  return () => item;
});
export const text = typed('string', (item) => typeof item === 'string');
export const flag = typed('boolean', (item) => typeof item === 'boolean');
export const numeric = typed('number', isNumeric);
export const sequence = typed('list', isSequence);
export const mapping = instance('map', Mapping);
export const collection: Single<Collection> = converted(typed('collection', isCollection), limited);

/** Accepts an integer or a boolean, since Python treats a boolean as an integer. */
export const integerOrFlag = typed(
  'integer',
  (item) => typeof item === 'bigint' || typeof item === 'boolean',
);
export const integer: Single<bigint> = converted(integerOrFlag, BigInt);

/** An integer that is a count or an index. It is clamped, since a huge one need not be exact. */
export const count: Single<number> = converted(integer, (value) =>
  Math.max(-1e15, Math.min(Number(value), 1e15)),
);

/** An expression to evaluate later, with `$1`, `$2` and so on set to what it is called with. */
export const lambda = single<Lambda>('expression', (argument, scope) => () => {
  return (...items) => argument.valueIn(scope.with(items));
});

/** An expression to evaluate later, in a scope of the function's choosing or not at all. */
export const deferred = single<Argument>('expression', (argument) => () => argument);
