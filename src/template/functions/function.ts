import {
  type Details,
  type DiagnosticCode,
  type Dict,
  describeType,
  fail,
  isDict,
  isList,
  isUnknown,
  type List,
  type Span,
  type Value,
} from '../../document/index.ts';
import type { Facade } from '../model.ts';

/** One intrinsic function, as one template version defines it. The caller adds a position to its failures. */
export interface TemplateFunction {
  /** The form of its arguments, for hints. */
  readonly usage: string;
  /** A false two-argument `if` among the arguments becomes null. By default it is left out. */
  readonly omittedIsNull?: boolean;
  /**
   * Fails if the arguments are wrong as written, with each nested call standing as an unknown. Heat refuses
   * the stack for these mistakes. A mistake that only `apply` finds merely leaves an output without a value.
   */
  check?(written: Value): void;
  /** The parameter, resource or attribute that a call with these arguments reads. */
  reads?(args: Value): Read;
  apply(args: Value, call: Call): Value;
}

/** What a call reads. `either` is `Ref`: a resource if there is one of that name, and otherwise a parameter. */
export type Read =
  | { readonly of: 'parameter' | 'resource' | 'either'; readonly name: Value }
  | { readonly of: 'attribute'; readonly name: Value; readonly attribute: Value; readonly path: List };

/** A function's access to the stack. A secret that is read through it makes the function's result secret. */
export interface Call {
  readonly span: Span;
  readonly mappings: Value;
  readonly zones: Value;
  hasResource(name: Value): boolean;
  parameter(name: Value): Value;
  reference(resource: Value): Value;
  attribute(resource: Value, attribute: string, path: List): Value;
  allAttributes(resource: Value): Value;
  file(name: string): Value;
  facade(part: keyof Facade): Value;
  /** Whether a secret went into the arguments, so that no message may quote them. */
  isSecret(): boolean;
  /** Counts characters built or searched against the limit on work. Call it before doing the work. */
  spend(amount: number): void;
  warn(code: DiagnosticCode, message: string, hint: string): void;
}

/**
 * Fails with an error about the function's arguments.
 * @param problem Follows the function's name in the message, as in "needs a list".
 */
export function refuse(problem: string, facts?: Details['facts']): never {
  return fail('bad-arguments', `${problem}.`, { facts });
}

export function wrongType(wanted: string, value: Value): never {
  return refuse(`needs ${wanted}, not ${isUnknown(value) ? 'a function' : describeType(value)}`);
}

/** A name or key as a message may show it, which depends on whether it is secret. */
export function quoted(value: Value, call: Call): string {
  if (call.isSecret()) return 'a hidden value';
  return typeof value === 'string' ? `"${value}"` : describeType(value);
}

export function argumentList(args: Value, least: number, most: number = least): List {
  if (!isList(args)) return wrongType('a list of arguments', args);
  if (args.length >= least && args.length <= most) return args;
  const range = Number.isFinite(most) ? `${least} or ${most}` : `at least ${least}`;
  return refuse(`needs ${least === most ? least : range} arguments, not ${args.length}`);
}

export function argumentMap(args: Value, required: readonly string[]): Dict {
  if (!isDict(args)) return wrongType('a map of arguments', args);
  const missing = required.find((key) => !args.has(key));
  return missing === undefined ? args : refuse(`needs the argument "${missing}"`);
}

export function checkArgumentNames(args: Dict, allowed: readonly string[]): void {
  const stranger = [...args.keys()].find((key) => !allowed.includes(String(key)));
  if (stranger !== undefined) refuse(`has no argument "${stranger}"`);
}

export function checkMap(value: Value | undefined, what: string): void {
  if (!isDict(value) && !isUnknown(value)) wrongType(`a map as ${what}`, value ?? null);
}
