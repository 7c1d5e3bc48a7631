import { resolve } from 'node:path';
import {
  child,
  type Diagnostics,
  didYouMean,
  displayName,
  type Entry,
  fail,
  type Node,
  Opaque,
  parseYaml,
  readSource,
  type Scalar,
  type Span,
  toText,
  toValue,
} from '../document/index.ts';
import { Budget, MAX_INCLUDE_DEPTH } from './limits.ts';
import { entriesIn, mapChildren, stringIn } from './nodes.ts';
import type { Spelling } from './spelling.ts';

const INCLUDE = '__include__';

/** An unquoted date, which is written back as one. */
class Timestamp extends Opaque {
  constructor(readonly text: string) {
    super();
  }

  override equals(other: Opaque): boolean {
    return other.text === this.text;
  }
}

type Replacements = ReadonlyMap<Scalar, Entry>;

/** Reads fragments, and the parts of other files that they include. */
export class Includer {
  readonly #files = new Map<string, Node>();
  readonly #budget = new Budget();

  /** @param directory What every path is relative to. */
  constructor(
    private readonly directory: string,
    private readonly spelling: Spelling,
    private readonly warnings: Diagnostics,
  ) {}

  /** A fragment, with each `__include__` expanded. */
  fragment(path: string): Node {
    return this.#expand(this.#read(path), [], 0);
  }

  /** What a resource of type `FileInclude` stands for. */
  fileInclude(resource: Node, folder: string): Node {
    const path = child(resource, 'Path');
    const name = stringIn(path) ?? refuse('A FileInclude needs a Path.', (path ?? resource).span);
    let part = this.#read(resolve(this.directory, folder, name), path?.span);
    const subKey = child(resource, 'SubKey');
    const steps = subKey && toValue(subKey) ? toText(toValue(subKey)).split('.') : [];
    for (const step of steps) part = partOf(part, step, (subKey ?? resource).span);
    const given = entriesIn(child(resource, this.spelling.parameters), 'The parameters of a FileInclude');
    return this.#substitute(part, given);
  }

  #read(path: string, wantedAt?: Span): Node {
    const file = resolve(this.directory, path);
    const timestamp = (text: string): Opaque => new Timestamp(text);
    const node = this.#files.get(file) ?? parseYaml(readSource(file, file, wantedAt), { timestamp });
    this.#files.set(file, node);
    return node;
  }

  /** @param open The includes that led here. An `__include__` inside a list is not looked for. */
  #expand(node: Node, open: readonly Span[], depth: number): Node {
    if (node.kind !== 'map') return node;
    this.#budget.spend(node.span, depth);
    const entries = new Map<Scalar, Entry>();
    for (const [key, { keySpan, value }] of node.entries) {
      if (key !== INCLUDE) entries.set(key, { keySpan, value: this.#expand(value, open, depth + 1) });
    }
    const include = node.entries.get(INCLUDE);
    for (const [key, entry] of include ? this.#include(include, open, depth) : []) {
      const own = entries.get(key);
      if (own) this.#warnOfShadow(key, own, entry);
      else entries.set(key, entry);
    }
    return { ...node, entries };
  }

  #include({ keySpan, value }: Entry, open: readonly Span[], depth: number): ReadonlyMap<Scalar, Entry> {
    checkNesting(keySpan, open);
    const path = child(value, 'path');
    const name = stringIn(path) ?? refuse(`An ${INCLUDE} must be a map with a path.`, keySpan);
    const file = this.#read(name, path?.span);
    const subKey = child(value, 'subkey');
    const part = subKey && toValue(subKey) !== null ? partOf(file, scalarOf(subKey), subKey.span) : file;
    if (part.kind !== 'map') refuse(`What an ${INCLUDE} brings in must be a map.`, keySpan);
    const given = entriesIn(child(value, 'params'), `The params of an ${INCLUDE}`);
    return entriesIn(this.#expand(this.#substitute(part, given), [...open, keySpan], depth), 'It');
  }

  /** All names are replaced at once, so one value is never rewritten by another. */
  #substitute(part: Node, given: Replacements): Node {
    const visit = (node: Node, replacements: Replacements, depth: number): Node => {
      this.#budget.spend(node.span, depth, node.kind === 'scalar' && node.value);
      const name = this.#nameIn(node);
      const replacement = name === undefined ? undefined : replacements.get(name);
      if (replacement) return visit(replacement.value, new Map(), depth);
      return mapChildren(node, (inner) => visit(inner, replacements, depth + 1));
    };
    return visit(part, given, 0);
  }

  #nameIn(node: Node): string | undefined {
    if (node.kind !== 'map' || node.entries.size !== 1) return undefined;
    return stringIn(child(node, this.spelling.getParam) ?? child(node, this.spelling.getResource));
  }

  #warnOfShadow(key: Scalar, own: Entry, included: Entry): void {
    this.warnings.warn('merge-overlap', `"${key}" is both written here and included, and this one counts.`, {
      span: own.keySpan,
      related: [{ span: included.keySpan, message: 'the one that is ignored' }],
      concealed: true,
    });
  }
}

function checkNesting(include: Span, open: readonly Span[]): void {
  const first = open.indexOf(include);
  if (first >= 0) {
    const files = [...open.slice(first), include].map(({ source }) => displayName(source.name));
    fail('include-cycle', `The includes form a cycle: ${files.join(' -> ')}.`, { span: include });
  }
  if (open.length >= MAX_INCLUDE_DEPTH) {
    fail('too-deep', `Includes are nested more than ${MAX_INCLUDE_DEPTH} levels deep.`, { span: include });
  }
}

function scalarOf(node: Node): Scalar {
  if (node.kind !== 'scalar') return refuse('A subkey must be one key or index.', node.span);
  return node.value instanceof Opaque ? node.value.text : node.value;
}

function partOf(node: Node, key: Scalar, askedAt: Span): Node {
  const part =
    node.kind === 'list' && typeof key === 'bigint' ? node.items.at(Number(key)) : child(node, key);
  if (part) return part;
  const keys = node.kind === 'map' ? [...node.entries.keys()].map(String) : [];
  const message = `There is no "${key}" in ${displayName(node.span.source.name)}.`;
  return refuse(message, askedAt, didYouMean(String(key), keys));
}

function refuse(message: string, span: Span, hint?: string): never {
  return fail('bad-include', message, { span, hint });
}
