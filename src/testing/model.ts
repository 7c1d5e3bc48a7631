import type { Dict, Span, Value } from '../document/index.ts';
import type { Settings } from '../sandbox/index.ts';
import type { Pattern } from '../state/index.ts';
import type { Matcher } from './matchers.ts';
import type { PLAN_FIELDS } from './schema.ts';

export interface TestFile {
  readonly path: string;
  readonly cases: readonly TestCase[];
}

export interface TestCase {
  readonly name: string;
  readonly span: Span;
  readonly sandbox: Settings;
  /** The file's inputs, with the case's own template, environments and parameters over them. */
  readonly inputs: Inputs;
  /** The first run creates the stack, and the others are the case's updates. */
  readonly runs: readonly Run[];
  readonly checksRepeat: boolean;
  readonly checksDown: boolean;
}

export interface Inputs {
  readonly template: string | undefined;
  readonly environments: readonly string[];
  readonly parameters: Dict;
  readonly signals: readonly Signal[];
}

export interface Signal {
  readonly to: Pattern;
  readonly bodies: readonly Value[];
  readonly span: Span;
}

/** One `up`. */
export interface Run {
  readonly span: Span;
  /** What the run itself gives, over the inputs so far. */
  readonly inputs: Inputs;
  readonly allowsDataLoss: boolean;
  readonly expected: Expectations;
}

export type PlanList = keyof typeof PLAN_FIELDS;

/** What is expected of a named thing. `span` is the name's position. */
export interface Expected<T, Name extends string = string> {
  readonly name: Name;
  readonly value: T;
  readonly span: Span;
}

export interface Expectations {
  readonly plan: readonly Expected<readonly Pattern[], PlanList>[];
  readonly outputs: readonly Expected<Matcher>[];
  readonly objects: readonly Expected<Matcher>[];
  readonly counts: readonly Expected<number>[];
  readonly error: ExpectedError | undefined;
}

export interface ExpectedError {
  readonly code: string | undefined;
  readonly message: string | undefined;
  readonly span: Span;
}

export function overlay(base: Inputs, over: Inputs): Inputs {
  const isKept = ({ to }: Signal): boolean => !over.signals.some((other) => other.to === to);
  return {
    template: over.template ?? base.template,
    environments: [...base.environments, ...over.environments],
    parameters: new Map([...base.parameters, ...over.parameters]),
    // The first signal that matches an address is the one that it gets.
    signals: [...over.signals, ...base.signals.filter(isKept)],
  };
}
