import {
  type Diagnostic,
  describeType,
  identical,
  isUnknown,
  type Scalar,
  type Span,
  UNKNOWN,
  type Value,
} from '../../document/index.ts';
import { MAX_EXPRESSION_DEPTH } from '../limits.ts';
import type { ResourceValues } from '../model.ts';
import type { Evaluated } from '../secrecy.ts';
import { mergeSecrecy, type Secrecy, secrecyOfParts } from '../secrecy.ts';
import { explain } from '../syntax/compile.ts';
import type { Expression, ExpressionOf } from '../syntax/expression.ts';
import { CallContext, type EvaluationState } from './call-context.ts';
import { checkLimits, holdsUnknown, withTextKeys } from './measure.ts';
import { asWarning, error, type Scope, type Truth, unknownName } from './scope.ts';

/** What a false two-argument `if` gives: the list or map that holds it leaves it out. */
export const OMITTED = Symbol('omitted');

/** What a two-argument `if` gives while its condition is unknown. */
const PERHAPS_OMITTED = Symbol('perhaps omitted');

type ValueOrOmitted = Value | typeof OMITTED | typeof PERHAPS_OMITTED;

/**
 * Evaluates the expressions of one resource, output or condition. A call that fails is recorded in `findings`
 * and evaluates to an unknown, so that one run finds every mistake and none causes another.
 */
export class Evaluation implements EvaluationState {
  readonly findings: Diagnostic[] = [];
  work = 0;
  /** Which parts of the most recently evaluated outcome are secret. */
  #secrecy: Secrecy = false;
  #depth = 0;
  #pastLimit = false;
  readonly #deciding = new Set<Expression>();

  /** @param doubtful The expressions may never be used, so their mistakes are only warnings. */
  constructor(
    readonly scope: Scope,
    readonly resources: ResourceValues,
    private doubtful: boolean = false,
  ) {}

  evaluate(expression: Expression): Evaluated {
    const evaluated = this.evaluateOptional(expression);
    return evaluated === OMITTED ? { value: null, secret: false } : evaluated;
  }

  evaluateOptional(expression: Expression): Evaluated | typeof OMITTED {
    const outcome = this.#outcome(expression);
    if (outcome === OMITTED) return OMITTED;
    const value = this.#guarded(expression.span, () => settled(outcome));
    return { value: withTextKeys(value), secret: this.#secrecy };
  }

  /** Evaluates the condition of an `if`, a resource or an output, which may be a name or an expression. */
  decide(condition: Expression): Truth {
    return this.#remembered(condition, () => {
      const value = settled(this.#outcome(condition));
      if (typeof value === 'string') return this.#named(value, condition.span);
      return value === null ? true : this.#asTruth(value, condition.span);
    });
  }

  report(diagnostic: Diagnostic): void {
    this.findings.push(this.doubtful ? asWarning(diagnostic) : diagnostic);
  }

  #outcome(expression: Expression): ValueOrOmitted {
    this.#secrecy = false;
    if (expression.kind === 'constant') return expression.value;
    if (this.#depth >= MAX_EXPRESSION_DEPTH) {
      const message = `Functions and conditions are nested more than ${MAX_EXPRESSION_DEPTH} levels deep.`;
      this.#failed(error('too-deep', message, { span: expression.span }));
      return UNKNOWN;
    }
    if (this.#pastLimit) return UNKNOWN;
    this.#depth++;
    const outcome = this.#compound(expression);
    this.#depth--;
    return outcome;
  }

  #compound(expression: Exclude<Expression, { kind: 'constant' }>): ValueOrOmitted {
    switch (expression.kind) {
      case 'list':
      case 'map':
        return this.#collection(expression, false);
      case 'call':
        return this.#call(expression);
      case 'if':
        return this.#branch(expression);
      case 'invalid':
        return UNKNOWN;
      default:
        return this.#logic(expression) ?? UNKNOWN;
    }
  }

  #collection(expression: ExpressionOf<'list' | 'map'>, omittedIsNull: boolean): Value {
    const parts = expression.kind === 'list' ? expression.items.entries() : expression.entries;
    const kept = new Map<Scalar, Value>();
    const secrecies: Secrecy[] = [];
    let isShapeKnown = true;
    for (const [key, part] of parts) {
      const outcome = this.#outcome(part);
      if (outcome === PERHAPS_OMITTED && !omittedIsNull) isShapeKnown = false;
      if (outcome === OMITTED && !omittedIsNull) continue;
      kept.set(key, settled(outcome));
      secrecies.push(this.#secrecy);
    }
    const keys = expression.kind === 'list' ? secrecies.keys() : kept.keys();
    this.#secrecy = secrecyOfParts([...keys].map((key, index) => [key, secrecies[index] ?? false]));
    if (!isShapeKnown) return UNKNOWN;
    return expression.kind === 'list' ? [...kept.values()] : kept;
  }

  #call(call: ExpressionOf<'call'>): Value {
    const { args, function: fn } = call;
    const isWrittenOut = args.kind === 'list' || args.kind === 'map';
    const given = isWrittenOut
      ? this.#collection(args, fn.omittedIsNull === true)
      : settled(this.#outcome(args));
    const lostShape = isWrittenOut && isUnknown(given);
    if (lostShape || this.#pastLimit) return UNKNOWN;
    const context = new CallContext(this, call, { value: given, secret: this.#secrecy });
    const result = this.#guarded(call.span, () => fn.apply(given, context), call);
    this.#secrecy = context.secrecyOf(result);
    return result;
  }

  #guarded(span: Span, work: () => Value, call?: ExpressionOf<'call'>): Value {
    try {
      const value = work();
      checkLimits(value);
      return value;
    } catch (thrown) {
      this.#failed(explain(thrown, span, call && { name: call.name, usage: call.function.usage }));
      return UNKNOWN;
    }
  }

  #failed(problem: Diagnostic): void {
    if (!this.#pastLimit) this.report(problem);
    // In a branch that may not be taken a limit is no error yet, and the rest must still be evaluated.
    this.#pastLimit ||= !this.doubtful && ['too-large', 'too-deep', 'yaql-limit'].includes(problem.code);
  }

  #branch({ condition, ifTrue, ifFalse }: ExpressionOf<'if'>): ValueOrOmitted {
    const outcomeOf = (branch: Expression | undefined): ValueOrOmitted =>
      branch ? this.#outcome(branch) : OMITTED;
    const truth = this.decide(condition);
    if (truth !== undefined) return outcomeOf(truth ? ifTrue : ifFalse);

    const one = this.#inDoubt(() => outcomeOf(ifTrue));
    const secrecyOfOne = this.#secrecy;
    const other = this.#inDoubt(() => outcomeOf(ifFalse));
    this.#secrecy = mergeSecrecy(secrecyOfOne, this.#secrecy);
    if (typeof one === 'symbol' || typeof other === 'symbol') return PERHAPS_OMITTED;
    return !holdsUnknown(one) && identical(one, other) ? one : UNKNOWN;
  }

  #logic({ kind, operands }: ExpressionOf<'and' | 'or' | 'not'>): Truth {
    let isKnown = true;
    for (const operand of operands) {
      const truth: Truth = isKnown ? this.decide(operand) : this.#inDoubt(() => this.decide(operand));
      if (truth === undefined) isKnown = false;
      else if (kind === 'not') return !truth;
      else if (truth === (kind === 'or')) return truth;
    }
    return isKnown ? kind === 'and' : undefined;
  }

  #named(name: string, span: Span): Truth {
    const { conditions } = this.scope.template;
    const definition = conditions.get(name);
    if (definition && !this.#deciding.has(definition)) {
      return this.#remembered(definition, () =>
        this.#asTruth(settled(this.#outcome(definition)), definition.span),
      );
    }
    this.report(
      definition
        ? error('condition-cycle', `The condition "${name}" is defined in terms of itself.`, { span })
        : unknownName(
            'unknown-condition',
            'condition',
            { name, span, secret: this.#secrecy !== false },
            conditions.keys(),
          ),
    );
    return undefined;
  }

  #asTruth(value: Value, span: Span): Truth {
    if (typeof value === 'boolean') return value;
    if (!isUnknown(value)) this.report(notACondition(value, span));
    return undefined;
  }

  /** Evaluates a condition once for each stack. The result is not secret, even if a secret went into it. */
  #remembered(condition: Expression, decide: () => Truth): Truth {
    const { decided } = this.scope;
    if (decided.has(condition)) return decided.get(condition);
    this.#deciding.add(condition);
    const truth = decide();
    this.#deciding.delete(condition);
    this.#secrecy = false;
    decided.set(condition, truth);
    return truth;
  }

  #inDoubt<Result>(work: () => Result): Result {
    const before = this.doubtful;
    this.doubtful = true;
    const result = work();
    this.doubtful = before;
    return result;
  }
}

function settled(outcome: ValueOrOmitted): Value {
  if (outcome === OMITTED) return null;
  return outcome === PERHAPS_OMITTED ? UNKNOWN : outcome;
}

export function notACondition(value: Value, span: Span): Diagnostic {
  return error('bad-condition', `A condition must be true or false, not ${describeType(value)}.`, { span });
}
