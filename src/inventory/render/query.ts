import { equals, type Scalar, type Value } from '../../document/index.ts';
import type { Query, Test } from '../syntax/query.ts';
import { type Item, Mapping, Sequence, type Template } from '../tree/items.ts';
import type { Evaluator } from './context.ts';
import { Broken, Missing, type Problem } from './shape.ts';

/** A node as queries see it. Only the exports that they ask for are rendered. */
export interface Peer {
  readonly name: string;
  readonly exports: Mapping;
  readonly evaluation: Evaluator;
}

export function answerQuery(
  query: Query,
  peers: readonly Peer[],
  asker: Template,
  evaluation: Evaluator,
): Value | Broken | Missing {
  const operands: Value[] = [];
  for (const { against } of query.tests) {
    const own = 'ownKeys' in against ? evaluation.find(against.ownKeys) : undefined;
    if (own instanceof Missing) return own;
    operands.push('literal' in against ? against.literal : evaluation.value(own as Item));
  }
  if (operands.includes(null) && evaluation.problems.length === 0) {
    const message = `The query ${query.text} at "${asker.path}" compares with a parameter that is null.`;
    return evaluation.report(asker, 'bad-query', message, { span: asker.span });
  }

  const collected = new Map<Scalar, Value>();
  let broken: Broken | undefined;
  for (const peer of peers) {
    const read = (keys: readonly string[]): Value | undefined =>
      readExport(peer, keys, (problem) => {
        if (query.ignoresErrors) return;
        const message = `The query ${query.text} fails on the node "${peer.name}". ${problem.message}`;
        broken = evaluation.report(asker, 'failed-query', message, {
          span: problem.span,
          related: [{ span: asker.span, message: 'the query' }],
          hint: 'To leave such nodes out, start the query with +IgnoreErrors.',
        });
      });
    const value = query.collects ? read(query.collects) : null;
    if (passes(query.tests, operands, read) && value !== undefined) collected.set(peer.name, value);
  }
  return broken ?? (query.collects ? collected : [...collected.keys()]);
}

function passes(
  tests: readonly Test[],
  operands: readonly Value[],
  read: (keys: readonly string[]) => Value | undefined,
): boolean {
  return tests.reduce((sofar, { joinedBy, exported, wantsEqual }, index) => {
    const value = read(exported);
    const holds = value !== undefined && equals(value, operands[index] ?? null) === wantsEqual;
    return joinedBy === 'and' ? sofar && holds : sofar || holds;
  }, tests.length === 0);
}

function readExport(
  peer: Peer,
  keys: readonly string[],
  onFailure: (problem: Problem) => void,
): Value | undefined {
  const { evaluation } = peer;
  const read = (item: Item): Value | undefined => {
    const value = evaluation.value(item);
    if (evaluation.problems.length === 0) return value;
    if (item instanceof Sequence) return item.members.map(read).filter((member) => member !== undefined);
    if (item instanceof Mapping) {
      const entries = [...item.entries].map(([key, member]) => [key, read(member)] as const);
      return new Map(entries.filter((entry): entry is [Scalar, Value] => entry[1] !== undefined));
    }
    const shape = evaluation.shape(item);
    if (!(shape instanceof Broken)) return value;
    if (shape.item === item || shape.problem.code !== 'unresolved-reference')
      return void onFailure(shape.problem);
    // reclass lets this pass, and says nothing.
    const message = `The node "${peer.name}" exports null for "${item.path}". ${shape.problem.message}`;
    evaluation.context.warn({ severity: 'warning', code: 'null-export', message, span: shape.problem.span });
    return null;
  };

  let item: Item | undefined = peer.exports;
  for (const key of keys) {
    const shape = evaluation.shape(item);
    if (shape instanceof Broken) return void read(item);
    item = shape instanceof Mapping ? shape.entries.get(key) : undefined;
    if (!item) return undefined;
  }
  return read(item);
}
