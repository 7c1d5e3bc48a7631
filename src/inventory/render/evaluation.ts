import {
  type Details,
  type DiagnosticCode,
  fail,
  parseYaml,
  Source,
  type Span,
  toNode,
  toValue,
  type Value,
} from '../../document/index.ts';
import { dialectOf } from '../dialects.ts';
import { MAX_CHAIN, MAX_NODE_SIZE } from '../limits.ts';
import { embeddedText } from '../syntax/embedding.ts';
import { spellReference, splitPath } from '../syntax/path.ts';
import { type Part, type Reference, spanOfReference } from '../syntax/reference.ts';
import { modelYaml } from '../syntax/scalars.ts';
import { quote } from '../tree/compile.ts';
import {
  type Collection,
  type Item,
  isCollection,
  Literal,
  Mapping,
  Sequence,
  Template,
} from '../tree/items.ts';
import { plainValue, type Rendered, type Rendering } from '../tree/rendering.ts';
import type { Context, Evaluator } from './context.ts';
import { combineLayers } from './layers.ts';
import { Memory, PENDING } from './memory.ts';
import { Broken, Missing, type Problem, type Shape, Unresolved } from './shape.ts';
import { assemble, refuseSize } from './size.ts';

/** Renders the items of one node, each once and only when asked. Problems are collected, not thrown. */
export class Evaluation implements Evaluator {
  readonly problems: Problem[] = [];
  /** In a lenient run, the paths of the values whose references lead nowhere. */
  readonly unresolved = new Set<string>();
  /** Told of each reference that is followed, for those who want to know where a value came from. */
  onReference: ((from: Template, keys: readonly string[]) => void) | undefined;

  /** The items being worked out, outermost first. */
  readonly #trail: Item[] = [];
  /** How many references are being followed. */
  #following = 0;
  #spent = 0;

  constructor(
    readonly parameters: Mapping,
    readonly context: Context,
    private readonly memory: Memory = new Memory(),
  ) {}

  /** Whatever is broken inside it comes out as null. */
  value(item: Item): Value {
    return plainValue(this.#render(this.shape(item), item));
  }

  shape(item: Item): Shape {
    if (item instanceof Literal) return item.value;
    if (isCollection(item)) return item;
    const known = this.memory.shapes.get(item);
    if (known === PENDING) return this.#reportCycle(item, this.#trail.lastIndexOf(item));
    if (known !== undefined) return known;

    const mark = this.memory.shapes.begin(item);
    this.#enter(item);
    const shape = item instanceof Template ? this.#expandOrReport(item) : combineLayers(item, this);
    this.#trail.pop();
    this.memory.shapes.finish(item, shape, mark);
    return shape;
  }

  /** What a reference finds. As in reclass, it sees only keys that are strings, and cannot end in a list's index. */
  find(keys: readonly string[]): Item | Missing {
    return this.#walk(keys, true);
  }

  /** What a person means by a path: any value that the node has. */
  locate(keys: readonly string[]): Item | Missing {
    return this.#walk(keys, false);
  }

  #walk(keys: readonly string[], isReference: boolean): Item | Missing {
    this.memory.noteLookup(keys);
    let item: Item = this.parameters;
    for (let depth = 0; depth < keys.length; depth++) {
      const key = keys[depth] as string;
      const shape = this.shape(item);
      let next: Item | undefined;
      const mayBeIndex = !isReference || depth < keys.length - 1;
      if (shape instanceof Mapping) next = isReference ? shape.entries.get(key) : shape.named(key);
      else if (shape instanceof Sequence && mayBeIndex && /^\s*[-+]?\d+\s*$/.test(key)) {
        next = shape.members.at(Number(key));
      }
      if (!next) return new Missing(keys, depth, shape);
      item = next;
    }
    return item;
  }

  /** What a template gives. Whether a `Missing` is an error is for the caller to say. */
  expand(template: Template): Shape | Missing {
    return this.#parts(template.parts, template);
  }

  report(item: Item, code: DiagnosticCode, message: string, details: Details & Partial<Problem>): Broken {
    const problem: Problem = { severity: 'error', code, message, ...details };
    this.problems.push(problem);
    // Every node that has the problem must meet it.
    this.memory.keepPrivate();
    return new Broken(item, problem);
  }

  /** @param written The layer of `item` that holds the reference. */
  reportMissing(item: Item, written: Template, missing: Missing): Broken | Unresolved {
    const { path } = written;
    const span = this.#spanOf(written, missing);
    const message = `Cannot resolve ${this.#spell(missing.keys)} at "${path}".`;
    if (!this.context.settings.isLenient)
      return this.report(item, 'unresolved-reference', message, { span, path, missing });
    this.context.warn({ severity: 'warning', code: 'left-unresolved', message, span, concealed: true });
    this.unresolved.add(path);
    this.memory.keepPrivate();
    return new Unresolved(written.written);
  }

  warnOfOverwritten(written: Template, missing: Missing): void {
    this.context.warn({
      severity: 'warning',
      code: 'overwritten-missing-reference',
      message: `Cannot resolve ${this.#spell(missing.keys)} at "${written.path}", but a later value replaces it.`,
      span: this.#spanOf(written, missing),
      original: `Reference '${written.written}' undefined`,
    });
  }

  /** Counts text and members that are made, so that references cannot multiply without bound. */
  spend(amount: number, item: Item): void {
    this.#spent += amount;
    if (this.#spent > MAX_NODE_SIZE) refuseSize(item);
  }

  #expandOrReport(template: Template): Shape {
    const found = this.expand(template);
    return found instanceof Missing ? this.reportMissing(template, template, found) : found;
  }

  #spanOf({ span }: Template, { reference }: Missing): Span {
    return reference ? spanOfReference(span, reference.ordinal, this.context.settings) : span;
  }

  /** @param via The item that gave the shape. */
  #render(shape: Shape, via: Item): Rendered {
    if (!isCollection(shape)) return shape instanceof Broken ? null : shape;
    if (shape.isStatic && shape.latest) return shape.latest;
    const known = this.memory.values.get(shape);
    if (known !== undefined && known !== PENDING) return known;

    this.#enter(via);
    const value = known === PENDING ? this.#reportSelfContaining(shape, via) : this.#renderMembers(shape);
    this.#trail.pop();
    return value;
  }

  #renderMembers(collection: Collection): Rendering {
    const mark = this.memory.values.begin(collection);
    const members = collection.members.map((member) =>
      member instanceof Literal ? member.value : this.#render(this.shape(member), member),
    );
    let { latest } = collection;
    if (!latest?.members.every((member, index) => Object.is(member, members[index]))) {
      latest = assemble(collection, members);
      if (this.problems.length === 0) collection.latest = latest;
    }
    this.memory.values.finish(collection, latest, mark);
    return latest;
  }

  /** A lone reference keeps its value's type. */
  #parts(parts: readonly Part[], template: Template): Shape | Missing {
    const [first] = parts;
    return parts.length === 1 && first ? this.#part(first, template) : this.#text(parts, template);
  }

  #part(part: Part, template: Template): Shape | Missing {
    if (typeof part === 'string') return part;
    if (part.kind === 'reference') {
      this.#following++;
      this.#refuseDepth(template);
      const shape = this.#follow(part, template);
      this.#following--;
      return shape;
    }
    // The answer hangs on the node's environment.
    this.memory.keepPrivate();
    const answer = this.context.answer(part, template, this);
    return answer instanceof Broken || answer instanceof Missing ? answer : this.#quote(answer, template);
  }

  #text(parts: readonly Part[], template: Template): string | Broken | Missing {
    let text = '';
    for (const part of parts) {
      const shape = this.#part(part, template);
      if (shape instanceof Broken || shape instanceof Missing) return shape;
      const piece =
        typeof shape === 'string'
          ? shape
          : embeddedText(plainValue(this.#render(shape, template)), this.context.settings);
      this.spend(piece.length, template);
      text += piece;
    }
    return text;
  }

  #follow(reference: Reference, template: Template): Shape | Missing {
    const { parts, fallback } = reference;
    let { keys } = reference;
    if (!keys) {
      const path = this.#text(parts, template);
      if (path instanceof Broken) return path;
      if (path instanceof Missing)
        return new Missing(path.keys, path.depth, path.reached, path.reference, true);
      keys = splitPath(path, this.context.settings);
    }
    const target = this.find(keys);
    this.onReference?.(template, keys);
    if (!(target instanceof Missing)) return this.shape(target);
    const { depth, reached } = target;
    if (!fallback || reached instanceof Broken || reached instanceof Unresolved)
      return new Missing(keys, depth, reached, reference);
    return this.#default(fallback, keys, template);
  }

  #default(fallback: readonly Part[], keys: readonly string[], template: Template): Shape | Missing {
    const { settings } = this.context;
    if (settings.verbose_warnings) {
      const message = `${this.#spell(keys)} is not set, so "${template.path}" takes its default.`;
      this.context.warn({
        severity: 'warning',
        code: 'default-used',
        message,
        span: template.span,
        concealed: true,
      });
    }
    const isOneReference = fallback.length === 1 && typeof fallback[0] !== 'string';
    if (isOneReference && !dialectOf(settings).rereadsDefaults) return this.#parts(fallback, template);
    const text = this.#text(fallback, template);
    if (typeof text !== 'string') return text;
    const source = new Source(`the default in ${template.written}`, text);
    return this.#quote(toValue(parseYaml(source, modelYaml(settings))), template);
  }

  #quote(value: Value, { span, path }: Template): Shape {
    return this.shape(quote(toNode(value, span), path, this.context.settings));
  }

  #enter(item: Item): void {
    this.#trail.push(item);
    this.#refuseDepth(item);
  }

  /** A plain link of a chain is one item and one reference. */
  #refuseDepth(item: Item): void {
    if (this.#trail.length + this.#following <= 2 * MAX_CHAIN) return;
    const { span, path } = this.#trail.find((each) => !isCollection(each)) ?? item;
    fail('too-deep', `"${path}" waits on a chain of more than ${MAX_CHAIN} references.`, { span });
  }

  #reportSelfContaining(collection: Collection, via: Item): null {
    const isStart = (item: Item): boolean =>
      item === collection || this.memory.shapes.get(item) === collection;
    this.#reportCycle(via, this.#trail.findIndex(isStart));
    return null;
  }

  #reportCycle(item: Item, start: number): Broken {
    const loop = [...new Set(this.#trail.slice(Math.max(start, 0)))];
    const paths = [...loop, loop[0] ?? item].map(({ path }) => this.#spell([path]));
    const last = loop.findLast((each) => !isCollection(each)) ?? item;
    const shown = paths.length > 12 ? [...paths.slice(0, 6), '...', ...paths.slice(-5)] : paths;
    return this.report(item, 'reference-cycle', `References go round in a circle: ${shown.join(' -> ')}.`, {
      span: last.span,
      related: loop
        .filter((each) => each !== last)
        .slice(0, 5)
        .map(({ span, path }) => ({ span, message: path })),
      hint: 'A reference sees the final value of a key, so a key cannot build on its own earlier value.',
    });
  }

  #spell(keys: readonly string[]): string {
    const { settings } = this.context;
    return spellReference(keys.join(settings.delimiter), settings);
  }
}
