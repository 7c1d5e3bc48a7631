import {
  type Details,
  type Diagnostic,
  didYouMean,
  type Node,
  type Span,
  UNKNOWN,
  type Value,
} from '../../document/index.ts';
import type { Facade, ResourceValues } from '../model.ts';
import type { Evaluated } from '../secrecy.ts';
import type { Expression, ExpressionOf } from '../syntax/expression.ts';
import type { Template } from '../syntax/template.ts';

/** `undefined` while it hangs on an unknown. */
export type Truth = boolean | undefined;

/** What the names in one stack's expressions stand for. */
export interface Scope {
  readonly template: Template;
  /** With the pseudo parameters. */
  readonly parameters: ReadonlyMap<string, Evaluated>;
  /** The resources whose condition is false. */
  readonly disabled: ReadonlyMap<string, Span>;
  /** The resources that a mistake has kept from being bound. Reading them is no further mistake. */
  readonly broken: ReadonlySet<string>;
  readonly facade: Facade | undefined;
  readonly zones: Value;
  /** The conditions that have been decided so far. */
  readonly decided: Map<Expression, Truth>;
  /** What deciding them has taken. */
  readonly deciding: { work: number };
  /** Throws a `Failure` at `span` if there is no such file. */
  file(name: string, span: Span): string;
  /** Whether an error has been reported there, so that any other would be its echo. */
  isReported(span: Span | undefined): boolean;
}

export const NOT_KNOWN: Evaluated = { value: UNKNOWN, secret: false };

/** For what is evaluated before there are any resources. */
export const NO_RESOURCES: ResourceValues = {
  reference: () => NOT_KNOWN,
  attribute: () => NOT_KNOWN,
  allAttributes: () => NOT_KNOWN,
};

export function error(code: string, message: string, details: Details): Diagnostic {
  return { severity: 'error', code, message, ...details };
}

/** Where the argument at `index` is written, or the only one if there is no list. */
export function argumentSpan({ written }: ExpressionOf<'call'>, index: number): Span {
  const argument: Node | undefined = written.kind === 'list' ? written.items[index] : undefined;
  return (argument ?? written).span;
}

/** A name as an expression gave it, and where. A secret one is never quoted. */
export interface Mention {
  readonly name: Value;
  readonly span: Span;
  readonly secret: boolean;
}

export function unknownName(
  code: string,
  what: string,
  mention: Mention,
  known: Iterable<string>,
): Diagnostic {
  const { name, span, secret } = mention;
  if (secret)
    return error(code, `There is no ${what} with the name that a hidden value gives here.`, { span });
  if (typeof name !== 'string') {
    return error(code, `The name of a ${what} must be a string.`, {
      span,
      hint: 'Quote it if it is a name.',
    });
  }
  return error(code, `There is no ${what} "${name}".`, { span, hint: didYouMean(name, firstOf(known)) });
}

/** Comparing every slip with every name would take quadratic time in a generated template. */
const MAX_CANDIDATES = 1000;

function* firstOf(names: Iterable<string>): Iterable<string> {
  let count = 0;
  for (const name of names) {
    if (++count > MAX_CANDIDATES) return;
    yield name;
  }
}

/** @param orResource It is a `Ref`, which may have been meant for either. */
export function parameterProblem(
  scope: Scope,
  mention: Mention,
  orResource: boolean,
): Diagnostic | undefined {
  const { parameters, template } = scope;
  const { name } = mention;
  if (typeof name === 'string' && parameters.has(name)) return undefined;
  if (orResource) {
    return unknownName('unknown-reference', 'parameter or resource', mention, [
      ...parameters.keys(),
      ...template.resources.keys(),
    ]);
  }
  const facts = typeof name === 'string' && !mention.secret ? { read: name } : undefined;
  const problem = { ...unknownName('unknown-parameter', 'parameter', mention, parameters.keys()), facts };
  return typeof name === 'string' && template.resources.has(name)
    ? { ...problem, hint: 'That is the name of a resource.' }
    : problem;
}

export function resourceProblem(scope: Scope, mention: Mention): Diagnostic | undefined {
  const { name, span, secret } = mention;
  const { resources } = scope.template;
  if (typeof name !== 'string' || !resources.has(name)) {
    const problem = unknownName('unknown-resource', 'resource', mention, resources.keys());
    return typeof name === 'string' && scope.parameters.has(name)
      ? { ...problem, hint: 'That is the name of a parameter.' }
      : problem;
  }
  if (!scope.disabled.has(name)) return undefined;
  return error(
    'disabled-resource',
    `This reads ${secret ? 'a resource' : `"${name}"`}, whose condition is false.`,
    {
      span,
      hint: 'Read it only under the same condition.',
    },
  );
}

/** For a mistake in a part of the template that may not be used. */
export function asWarning(diagnostic: Diagnostic): Diagnostic {
  return { ...diagnostic, severity: 'warning' };
}
