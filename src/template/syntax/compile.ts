import {
  type Diagnostic,
  type Diagnostics,
  type Entry,
  Failure,
  fail,
  type Node,
  type Scalar,
  type Span,
  UNKNOWN,
  type Value,
} from '../../document/index.ts';
import { type Dialect, isRemoved, type Meaning, type SpecialForm, upgradeHint } from '../dialects.ts';
import { argumentList, refuse, type TemplateFunction } from '../functions/function.ts';
import { constant, type Expression } from './expression.ts';
import { warnOfLookalike } from './lookalikes.ts';

type ExpressionRole = 'value' | 'condition';

const USAGES: Readonly<Record<SpecialForm, string>> = {
  if: '[CONDITION, IF_TRUE, IF_FALSE]',
  'if-with-optional-else': '[CONDITION, IF_TRUE, IF_FALSE], or [CONDITION, IF_TRUE]',
  and: '[CONDITION, CONDITION, ...]',
  or: '[CONDITION, CONDITION, ...]',
  not: 'CONDITION',
  'not-in-list': '[CONDITION]',
};

/** Turns one template's nodes into expressions. */
export class Compiler {
  /** The parameter names that the template refers to. An unknown among them means that it may refer to any. */
  readonly namesRead = new Set<Value>();
  /** False if an error kept some part from being compiled, so that `namesRead` may be incomplete. */
  isComplete = true;

  constructor(
    readonly dialect: Dialect,
    private readonly found: Diagnostics,
  ) {}

  compile(node: Node, context: ExpressionRole = 'value'): Expression {
    const { span } = node;
    if (node.kind === 'scalar') return constant(node.value, span);
    if (node.kind === 'list') {
      return folded({ kind: 'list', span, items: node.items.map((item) => this.compile(item, context)) });
    }
    const [first] = node.entries;
    const call = first && node.entries.size === 1 && this.#function(String(first[0]), first[1], context);
    if (call) return call;

    warnOfLookalike(node, this.dialect, this.found);
    const entries = new Map<Scalar, Expression>();
    for (const [key, entry] of node.entries) entries.set(key, this.compile(entry.value, context));
    return folded({ kind: 'map', span, entries });
  }

  #function(name: string, { keySpan, value: args }: Entry, context: ExpressionRole): Expression | undefined {
    const { functions, conditionFunctions } = this.dialect;
    const allowed = (context === 'value' ? functions : conditionFunctions).get(name);
    const meaning = allowed ?? functions.get(name);
    if (meaning === undefined) return undefined;

    const span = keySpan.source.span(keySpan.start, Math.max(keySpan.end, args.span.end));
    try {
      if (isRemoved(meaning)) {
        fail('removed-function', `Version ${this.dialect.version} no longer has the function ${name}.`, {
          hint: `Write ${meaning.successor} instead.`,
        });
      }
      if (!allowed) this.#refuseInCondition(name);
      return typeof meaning === 'string'
        ? this.#specialForm(meaning, args, span)
        : this.#call(name, meaning, args, span, context);
    } catch (error) {
      this.isComplete = false;
      return { kind: 'invalid', span, problem: explain(error, span, { name, usage: usageOf(meaning) }) };
    }
  }

  #refuseInCondition(name: string): never {
    const { dialect } = this;
    const hint =
      upgradeHint(dialect, (other) => other.conditionFunctions.has(name)) ??
      `A condition can use ${[...dialect.conditionFunctions.keys()].join(', ')}.`;
    return fail('function-in-condition', `The function ${name} cannot be used in a condition.`, { hint });
  }

  #call(name: string, fn: TemplateFunction, written: Node, span: Span, context: ExpressionRole): Expression {
    const args = this.compile(written, context);
    // Skip the check of the arguments: an error inside them would cause a second one here.
    if (args.kind === 'invalid') return args;
    const shape = literalShape(args);
    fn.check?.(shape);
    const read = fn.reads?.(shape);
    if (read?.of === 'parameter' || read?.of === 'either') this.namesRead.add(read.name);
    return { kind: 'call', span, name, function: fn, args, written, read };
  }

  #specialForm(form: SpecialForm, args: Node, span: Span): Expression {
    if (form === 'not') {
      if (args.kind === 'scalar' && args.value === null) refuse('needs a condition');
      return { kind: 'not', span, operands: [this.compile(args, 'condition')] };
    }
    if (form === 'if' || form === 'if-with-optional-else') {
      const [condition, ifTrue, ifFalse] = itemsOf(args, form === 'if' ? 3 : 2, 3) as [Node, Node, Node?];
      return {
        kind: 'if',
        span,
        condition: this.compile(condition, 'condition'),
        ifTrue: this.compile(ifTrue),
        ifFalse: ifFalse && this.compile(ifFalse),
      };
    }
    const operands = form === 'not-in-list' ? itemsOf(args, 1, 1) : itemsOf(args, 2, Infinity);
    const kind = form === 'not-in-list' ? 'not' : form;
    return { kind, span, operands: operands.map((operand) => this.compile(operand, 'condition')) };
  }
}

function itemsOf(args: Node, least: number, most: number): readonly Node[] {
  if (args.kind !== 'list') return refuse('needs a list of arguments');
  argumentList(
    args.items.map(() => null),
    least,
    most,
  );
  return args.items;
}

function folded(expression: Expression & { kind: 'list' | 'map' }): Expression {
  const parts = expression.kind === 'list' ? expression.items : [...expression.entries.values()];
  return parts.every(({ kind }) => kind === 'constant')
    ? constant(literalShape(expression), expression.span)
    : expression;
}

/** The expression's value, with an unknown for each call. */
function literalShape(expression: Expression): Value {
  switch (expression.kind) {
    case 'constant':
      return expression.value;
    case 'list':
      return expression.items.map(literalShape);
    case 'map':
      return new Map([...expression.entries].map(([key, item]) => [key, literalShape(item)]));
    default:
      return UNKNOWN;
  }
}

/** Gives a failure its position and, if it is about a function's arguments, that function's name and usage. */
export function explain(
  error: unknown,
  span: Span,
  fn?: { readonly name: string; readonly usage: string },
): Diagnostic {
  const [first] = error instanceof Failure ? error.diagnostics : [];
  if (!first) throw error;
  if (!fn || first.code !== 'bad-arguments' || first.span) return { ...first, span: first.span ?? span };
  return {
    ...first,
    span,
    message: `The function ${fn.name} ${first.message}`,
    hint: `Write ${fn.name}: ${fn.usage}.`,
  };
}

export function usageOf(meaning: Meaning): string {
  if (typeof meaning === 'string') return USAGES[meaning];
  return isRemoved(meaning) ? '' : meaning.usage;
}
