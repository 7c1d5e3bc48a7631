import {
  type Details,
  type Diagnostic,
  type DiagnosticCode,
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

/** A condition's value, or `undefined` if it depends on an unknown. */
export type Truth = boolean | undefined;

/** What the names in one stack's expressions stand for. */
export interface Scope {
  readonly template: Template;
  /** The stack's parameter values, including the pseudo parameters. */
  readonly parameters: ReadonlyMap<string, Evaluated>;
  /** The resources whose condition is false. */
  readonly disabled: ReadonlyMap<string, Span>;
  /** The resources that could not be bound because of an error. A reference to one causes no further error. */
  readonly broken: ReadonlySet<string>;
  readonly facade: Facade | undefined;
  readonly zones: Value;
  /** The conditions that have been decided so far. */
  readonly decided: Map<Expression, Truth>;
  /** The work spent on evaluating conditions, which all of them count against one limit. */
  readonly deciding: { work: number };
  /** The text of a file, for `get_file`. Throws a `Failure` at `span` if there is no such file. */
  file(name: string, span: Span): string;
  /** Whether an error has already been reported at `span`, so that a second would only repeat it. */
  isReported(span: Span | undefined): boolean;
}

export const NOT_KNOWN: Evaluated = { value: UNKNOWN, secret: false };

/** Answers every reference with an unknown, for expressions that are evaluated before any resource exists. */
export const NO_RESOURCES: ResourceValues = {
  reference: () => NOT_KNOWN,
  attribute: () => NOT_KNOWN,
  allAttributes: () => NOT_KNOWN,
};

export function error(code: DiagnosticCode, message: string, details: Details): Diagnostic {
  return { severity: 'error', code, message, ...details };
}

/** Where the argument at `index` is written, or the only one if there is no list. */
export function argumentSpan({ written }: ExpressionOf<'call'>, index: number): Span {
  const argument: Node | undefined = written.kind === 'list' ? written.items[index] : undefined;
  return (argument ?? written).span;
}

/** A parameter's or resource's name as an expression gave it. Messages never quote a secret name. */
export interface NameReference {
  readonly name: Value;
  readonly span: Span;
  readonly secret: boolean;
}

export function unknownName(
  code: DiagnosticCode,
  what: string,
  reference: NameReference,
  known: Iterable<string>,
): Diagnostic {
  const { name, span, secret } = reference;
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

/** Limits the search for "did you mean", which would otherwise take quadratic time in a generated template. */
const MAX_CANDIDATES = 1000;

function* firstOf(names: Iterable<string>): Iterable<string> {
  let count = 0;
  for (const name of names) {
    if (++count > MAX_CANDIDATES) return;
    yield name;
  }
}

/**
 * The error for a reference to an undeclared parameter, if it is one.
 * @param orResource The reference is a `Ref`, which may have been meant for a resource.
 */
export function parameterProblem(
  scope: Scope,
  reference: NameReference,
  orResource: boolean,
): Diagnostic | undefined {
  const { parameters, template } = scope;
  const { name } = reference;
  if (typeof name === 'string' && parameters.has(name)) return undefined;
  if (orResource) {
    return unknownName('unknown-reference', 'parameter or resource', reference, [
      ...parameters.keys(),
      ...template.resources.keys(),
    ]);
  }
  const facts = typeof name === 'string' && !reference.secret ? { read: name } : undefined;
  const problem = { ...unknownName('unknown-parameter', 'parameter', reference, parameters.keys()), facts };
  return typeof name === 'string' && template.resources.has(name)
    ? { ...problem, hint: 'That is the name of a resource.' }
    : problem;
}

export function resourceProblem(scope: Scope, reference: NameReference): Diagnostic | undefined {
  const { name, span, secret } = reference;
  const { resources } = scope.template;
  if (typeof name !== 'string' || !resources.has(name)) {
    const problem = unknownName('unknown-resource', 'resource', reference, resources.keys());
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

/** Downgrades an error, for a part of the template that may not be used. */
export function asWarning(diagnostic: Diagnostic): Diagnostic {
  return { ...diagnostic, severity: 'warning' };
}
