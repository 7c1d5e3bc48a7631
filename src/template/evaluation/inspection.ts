import { type Diagnostic, isUnknown, type Span } from '../../document/index.ts';
import type { AttributeRead } from '../model.ts';
import type { Expression, ExpressionOf } from '../syntax/expression.ts';
import { Evaluation } from './evaluation.ts';
import {
  argumentSpan,
  asWarning,
  type NameReference,
  NO_RESOURCES,
  parameterProblem,
  resourceProblem,
  type Scope,
  type Truth,
} from './scope.ts';

/** Whether a part of the template is used: surely, depending on an unknown condition, or never. */
export type Reachability = 'sure' | 'doubtful' | 'dead';

export function narrow(reach: Reachability, condition: Truth): Reachability {
  if (reach === 'dead' || condition === false) return 'dead';
  return condition === undefined ? 'doubtful' : reach;
}

export interface Dependency {
  readonly name: string;
  readonly span: Span;
  readonly doubtful: boolean;
}

export interface InspectedPart {
  readonly kind: 'resource' | 'output' | 'condition';
  /**
   * The value of a resource's condition. If it is false, Heat still checks the form of the resource's
   * functions, but not the names that they refer to.
   */
  readonly exists: Truth;
}

/** Where an inspection's findings go. */
export interface Inspector {
  readonly scope: Scope;
  /** Also inspect branches that are not taken. That yields only warnings, which are the same for every stack. */
  readonly thorough: boolean;
  report(diagnostic: Diagnostic): void;
}

export function decide(
  { scope, report }: Inspector,
  condition: Expression | undefined,
  doubtful = false,
): Truth {
  if (!condition) return true;
  const evaluation = new Evaluation(scope, NO_RESOURCES, doubtful);
  evaluation.work = scope.deciding.work;
  const truth = evaluation.decide(condition);
  scope.deciding.work = evaluation.work;
  evaluation.findings.forEach(report);
  return truth;
}

/** Finds the dependencies and bad references of one resource, output or condition, without evaluating it. */
export class Inspection {
  readonly dependencies: Dependency[] = [];
  readonly attributeReads: AttributeRead[] = [];

  constructor(
    private readonly inspector: Inspector,
    private readonly subject: InspectedPart,
  ) {}

  visit(expression: Expression | undefined, reach: Reachability = 'sure'): void {
    if (!expression || (reach === 'dead' && !this.inspector.thorough)) return;
    switch (expression.kind) {
      case 'constant':
        break;
      case 'list':
        for (const item of expression.items) this.visit(item, reach);
        break;
      case 'map':
        for (const item of expression.entries.values()) this.visit(item, reach);
        break;
      case 'call':
        this.#names(expression, narrow(reach, this.subject.exists));
        this.visit(expression.args, reach);
        break;
      case 'if':
        this.#branches(expression, reach);
        break;
      case 'invalid':
        this.#report(expression.problem, reach === 'sure');
        break;
      default:
        for (const operand of expression.operands) this.visit(operand, reach);
    }
  }

  #branches({ condition, ifTrue, ifFalse }: ExpressionOf<'if'>, reach: Reachability): void {
    const truth = reach === 'dead' ? undefined : decide(this.inspector, condition, reach === 'doubtful');
    this.visit(condition, reach);
    this.visit(ifTrue, narrow(reach, truth));
    this.visit(ifFalse, narrow(reach, truth === undefined ? undefined : !truth));
  }

  #names(call: ExpressionOf<'call'>, reach: Reachability): void {
    const { read } = call;
    if (!read) return;
    const { template, parameters } = this.inspector.scope;
    const written = { name: read.name, span: argumentSpan(call, 0), secret: false };
    const name = String(read.name);
    if (
      read.of === 'parameter' ||
      (read.of === 'either' && (parameters.has(name) || !template.resources.has(name)))
    ) {
      this.#parameter(written, read.of === 'either', reach);
    } else if (reach !== 'dead') {
      this.#resource(call, isUnknown(read.name) ? this.#computed(call, written) : written, reach);
    } else if (!isUnknown(read.name) && !template.resources.has(name)) {
      this.#report(resourceProblem(this.inspector.scope, written), false);
    }
  }

  #parameter(reference: NameReference, orResource: boolean, reach: Reachability): void {
    // An unknown parameter in an expression that will be evaluated is reported then, as an error.
    const isEvaluated = reach === 'sure' && this.subject.kind === 'resource';
    if (isEvaluated || isUnknown(reference.name) || !this.inspector.thorough) return;
    this.#report(parameterProblem(this.inspector.scope, reference, orResource), false);
  }

  #computed(call: ExpressionOf<'call'>, written: NameReference): NameReference {
    const { args } = call;
    const expression = (args.kind === 'list' && args.items[0]) || args;
    const { value, secret } = new Evaluation(this.inspector.scope, NO_RESOURCES).evaluate(expression);
    return { ...written, name: value, secret: secret !== false };
  }

  #resource(call: ExpressionOf<'call'>, reference: NameReference, reach: Reachability): void {
    const { scope } = this.inspector;
    const { read } = call;
    const { name } = reference;
    if (isUnknown(name)) return;
    const problem = resourceProblem(scope, reference);
    // Heat creates a stack whose output has a bad get_resource, but not one whose output has a bad get_attr.
    this.#report(problem, reach === 'sure' && (this.subject.kind === 'resource' || read?.of === 'attribute'));
    if (problem || typeof name !== 'string' || scope.broken.has(name)) return;

    const doubtful = reach === 'doubtful';
    this.dependencies.push({ name, span: reference.span, doubtful });
    if (read?.of === 'attribute' && typeof read.attribute === 'string') {
      const { attribute, path } = read;
      this.attributeReads.push({ resource: name, attribute, path, span: argumentSpan(call, 1), doubtful });
    }
  }

  #report(problem: Diagnostic | undefined, isError: boolean): void {
    if (problem) this.inspector.report(isError ? problem : asWarning(problem));
  }
}
