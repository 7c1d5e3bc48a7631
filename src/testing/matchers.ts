import {
  type Diagnostics,
  didYouMean,
  Failure,
  keyText,
  type MapNode,
  type Node,
  type Plain,
  type PlainObject,
  type Span,
  toPlain,
} from '../document/index.ts';
import { compilePattern, type Pattern } from '../regex/index.ts';

/** What a test file expects of a value. */
export type Matcher = { readonly span: Span } & (
  | { readonly kind: 'scalar'; readonly value: Plain }
  | { readonly kind: 'list'; readonly items: readonly Matcher[] }
  | { readonly kind: 'map'; readonly fields: ReadonlyMap<string, Matcher> }
  | { readonly kind: 'all'; readonly parts: readonly Matcher[] }
  | { readonly kind: '$matches'; readonly pattern: Pattern }
  | { readonly kind: '$contains' | '$lacks'; readonly item: Matcher }
  | { readonly kind: '$length'; readonly length: number }
  | { readonly kind: '$id'; readonly address: string }
);

const OPERATORS = ['$matches', '$contains', '$lacks', '$length', '$id'];

/** Reports any mistake to `found`, and then gives a matcher that is not to be used. */
export function readMatcher(node: Node, found: Diagnostics): Matcher {
  const { span } = node;
  if (node.kind === 'scalar') return { kind: 'scalar', span, value: toPlain(node.value) };
  if (node.kind === 'list')
    return { kind: 'list', span, items: node.items.map((item) => readMatcher(item, found)) };
  if ([...node.entries.keys()].some((key) => keyText(key).startsWith('$')))
    return { kind: 'all', span, parts: readOperators(node, found) };
  const fields = [...node.entries].map(
    ([key, { value }]) => [keyText(key), readMatcher(value, found)] as const,
  );
  return { kind: 'map', span, fields: new Map(fields) };
}

function readOperators({ entries }: MapNode, found: Diagnostics): Matcher[] {
  return [...entries].flatMap(([key, { keySpan, value: operand }]): Matcher[] => {
    const [kind, { span }] = [keyText(key), operand];
    const scalar = operand.kind === 'scalar' ? operand.value : undefined;
    const refuse = (message: string, hint?: string): [] => {
      found.error('bad-test', message, { span: keySpan, hint });
      return [];
    };
    switch (kind) {
      case '$contains':
      case '$lacks':
        return [{ kind, span, item: readMatcher(operand, found) }];
      case '$length':
        return typeof scalar === 'bigint'
          ? [{ kind, span, length: Number(scalar) }]
          : refuse('$length needs a whole number.');
      case '$id':
        return typeof scalar === 'string'
          ? [{ kind, span, address: scalar }]
          : refuse("$id needs a resource's address.");
      case '$matches':
        if (typeof scalar !== 'string') return refuse('$matches needs a regular expression, as a string.');
        try {
          return [{ kind, span, pattern: compilePattern(scalar) }];
        } catch (error) {
          if (!(error instanceof Failure)) throw error;
          return refuse(error.message);
        }
      default:
        return refuse(
          `"${kind}" is not an operator.`,
          didYouMean(kind, OPERATORS) ?? `A map has either plain keys or these: ${OPERATORS.join(', ')}.`,
        );
    }
  });
}

export interface Mismatch {
  readonly span: Span;
  /** The keys and indexes that lead to the part that differs. */
  readonly path: readonly (string | number)[];
  /** Absent if the value has no such part. */
  readonly actual: Plain | undefined;
  /** Completes "It should ...". */
  readonly wanted: string;
  readonly hint?: string | undefined;
}

/** @param idOf Gives the id of a resource's object. It throws a `Failure` if there is none. */
export function mismatches(
  matcher: Matcher,
  actual: Plain | undefined,
  idOf: (address: string, span: Span) => string,
  path: Mismatch['path'] = [],
): Mismatch[] {
  const { span } = matcher;
  const unless = (holds: boolean, wanted: string): Mismatch[] =>
    holds ? [] : [{ span, path, actual, wanted }];
  switch (matcher.kind) {
    case 'scalar':
      return unless(actual === matcher.value, `be ${JSON.stringify(matcher.value)}`);
    case 'all':
      return matcher.parts.flatMap((part) => mismatches(part, actual, idOf, path));
    case 'list': {
      const { items } = matcher;
      if (!Array.isArray(actual) || actual.length !== items.length)
        return unless(false, `be a list of ${items.length}`);
      return items.flatMap((item, index) => mismatches(item, actual[index], idOf, [...path, index]));
    }
    case 'map':
      if (!isMap(actual)) return unless(false, 'be a map');
      if (matcher.fields.size === 0) return unless(lengthOf(actual) === 0, 'be empty');
      return [...matcher.fields].flatMap(([key, field]): Mismatch[] => {
        if (Object.hasOwn(actual, key)) return mismatches(field, actual[key], idOf, [...path, key]);
        const known = Object.keys(actual);
        const hint = didYouMean(key, known) ?? `Its keys are: ${known.join(', ')}.`;
        return [{ span: field.span, path: [...path, key], actual: undefined, wanted: 'exist', hint }];
      });
    case '$matches':
      return unless(
        typeof actual === 'string' && matcher.pattern.search(actual) !== undefined,
        `match ${matcher.pattern.source}`,
      );
    case '$length':
      return unless(lengthOf(actual) === matcher.length, `have the length ${matcher.length}`);
    case '$id':
      return unless(actual === idOf(matcher.address, span), `be the id of "${matcher.address}"`);
    case '$contains':
      return unless(contains(actual, matcher.item, idOf) === true, `contain ${writtenAs(matcher.item)}`);
    case '$lacks':
      return unless(contains(actual, matcher.item, idOf) === false, `not contain ${writtenAs(matcher.item)}`);
  }
}

/** Whether a list has the item or a string has the part. `undefined` for a value that can have neither. */
function contains(
  actual: Plain | undefined,
  item: Matcher,
  idOf: Parameters<typeof mismatches>[2],
): boolean | undefined {
  if (Array.isArray(actual)) return actual.some((one) => mismatches(item, one, idOf).length === 0);
  return typeof actual === 'string' && item.kind === 'scalar'
    ? actual.includes(String(item.value))
    : undefined;
}

function writtenAs(item: Matcher): string {
  return item.kind === 'scalar' ? JSON.stringify(item.value) : 'such an item';
}

function isMap(value: Plain | undefined): value is PlainObject {
  return typeof value === 'object' && value !== null && !Array.isArray(value);
}

function lengthOf(value: Plain | undefined): number | undefined {
  if (typeof value === 'string') return [...value].length;
  return typeof value === 'object' && value !== null ? Object.keys(value).length : undefined;
}
