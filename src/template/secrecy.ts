import {
  identical,
  isDict,
  isList,
  isUnknown,
  keyText,
  type Scalar,
  UNKNOWN,
  type Value,
} from '../document/index.ts';

/**
 * Which leaves of a value are secret: all, none, or some of its parts, by key or index. The map form always
 * leads to a secret, so a `Secrecy` is truthy exactly when the value holds one.
 */
export type Secrecy = boolean | ReadonlyMap<string, Secrecy>;

/** A value, with the parts of it that derive from a hidden parameter or a secret attribute. */
export interface Evaluated {
  readonly value: Value;
  readonly secret: Secrecy;
}

/** The keys and indexes that lead to a secret part. Records store secrecy in this form. */
export type SecretPath = readonly string[];

/** The secrecy of a list or map, given that of each part. */
export function secrecyOfParts(parts: Iterable<readonly [Scalar, Secrecy]>): Secrecy {
  const secret = new Map<string, Secrecy>();
  for (const [key, secrecy] of parts) if (secrecy) secret.set(stepOf(key), secrecy);
  return secret.size > 0 && secret;
}

export function secrecyAt(secrecy: Secrecy, ...path: readonly Scalar[]): Secrecy {
  return path.reduce<Secrecy>(
    (part, key) => (typeof part === 'boolean' ? part : (part.get(stepOf(key)) ?? false)),
    secrecy,
  );
}

export function mergeSecrecy(left: Secrecy, right: Secrecy): Secrecy {
  if (!left || right === true) return right;
  if (!right || left === true) return left;
  const keys = new Set([...left.keys(), ...right.keys()]);
  return new Map([...keys].map((key) => [key, mergeSecrecy(secrecyAt(left, key), secrecyAt(right, key))]));
}

export function secretPathsOf(secrecy: Secrecy): SecretPath[] {
  if (typeof secrecy === 'boolean') return secrecy ? [[]] : [];
  return [...secrecy].flatMap(([key, part]) => secretPathsOf(part).map((path) => [key, ...path]));
}

export function secrecyFromPaths(paths: readonly SecretPath[]): Secrecy {
  const tails = new Map<string, SecretPath[]>();
  for (const [key, ...tail] of paths) {
    if (key === undefined) return true;
    const found = tails.get(key) ?? [];
    found.push(tail);
    tails.set(key, found);
  }
  return secrecyOfParts([...tails].map(([key, found]) => [key, secrecyFromPaths(found)]));
}

/** The entries of a map, or the items of a list by their indexes. Any other value has none. */
export function partsOf(value: Value | undefined): Map<string, Value> {
  const parts: [Scalar, Value][] = isList(value) || isDict(value) ? [...value.entries()] : [];
  return new Map(parts.map(([key, part]) => [stepOf(key), part]));
}

/**
 * Replaces each secret part of a value. If the value lacks the shape that `secrecy` describes, it is replaced
 * whole.
 */
export function replaceSecrets(value: Value, secrecy: Secrecy, replace: (secret: Value) => Value): Value {
  if (!secrecy) return value;
  const replaceIn = (part: Value, key: Scalar): Value =>
    replaceSecrets(part, secrecyAt(secrecy, key), replace);
  if (secrecy !== true && isList(value)) return value.map(replaceIn);
  if (secrecy !== true && isDict(value))
    return new Map([...value].map(([key, part]) => [key, replaceIn(part, key)]));
  return replace(value);
}

export function secretParts(value: Value, secrecy: Secrecy): Value[] {
  const parts: Value[] = [];
  replaceSecrets(value, secrecy, (part) => {
    parts.push(part);
    return part;
  });
  return parts;
}

export function withSecretsUnknown({ value, secret }: Evaluated): Value {
  return replaceSecrets(value, secret, () => UNKNOWN);
}

/**
 * The secrecy of a result, found by working it out again with every secret unknown: what cannot be known
 * without the secrets is secret. So functions need no rules for secrecy beside those that they have for unknowns.
 */
export function secrecyOfResult(result: Value, withoutSecrets: Value): Secrecy {
  if (isUnknown(withoutSecrets)) return !isUnknown(result);
  if (result === withoutSecrets) return false;
  const [parts, others] = [partsOf(result), partsOf(withoutSecrets)];
  if (isList(result) !== isList(withoutSecrets) || isDict(result) !== isDict(withoutSecrets)) return true;
  if (parts.size !== others.size || [...parts.keys()].some((key) => !others.has(key))) return true;
  if (!isList(result) && !isDict(result)) return !Object.is(result, withoutSecrets);
  return secrecyOfParts(
    [...parts].map(([key, part]) => [key, secrecyOfResult(part, others.get(key) ?? null)]),
  );
}

/** Applies `make` to a value, and works out which parts of the result are secret. */
export function derive(source: Evaluated, make: (value: Value) => Value): Evaluated {
  const value = make(source.value);
  if (typeof source.secret === 'boolean') return { value, secret: source.secret };
  return { value, secret: secrecyOfResult(value, make(withSecretsUnknown(source))) };
}

/**
 * The secrecy of a value after type conversion. A conversion can split or join parts, so a changed value that
 * held any secret becomes wholly secret.
 */
export function secrecyOnceConverted({ value, secret }: Evaluated, converted: Value): Secrecy {
  return secret && (identical(value, converted) ? secret : true);
}

/** A key or index as a step of a `SecretPath`: the text that it has after a trip through JSON. */
function stepOf(key: Scalar): string {
  return Number.isInteger(key) ? String(key) : keyText(key);
}
