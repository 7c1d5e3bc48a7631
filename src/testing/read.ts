import { dirname, resolve } from 'node:path';
import {
  child,
  DIAGNOSTIC_CODES,
  Diagnostics,
  didYouMean,
  displayName,
  EMPTY_DICT,
  isDict,
  isList,
  keyText,
  type Node,
  nodeNearest,
  parseDocument,
  readSource,
  type Source,
  type Span,
  toValue,
} from '../document/index.ts';
import { normaliseFields, type Props, type Schema, toProps } from '../resources/index.ts';
import { OBJECT_KINDS, type Settings, settingsIn } from '../sandbox/index.ts';
import { refuseWithoutTests, TEST_SUFFIX } from './find.ts';
import { type Matcher, readMatcher } from './matchers.ts';
import {
  type Expectations,
  type Expected,
  type Inputs,
  overlay,
  type PlanList,
  type Run,
  type TestCase,
  type TestFile,
} from './model.ts';
import { CASE_FIELDS, type RUN_FIELDS, TEST_FILE_FIELDS } from './schema.ts';

type RunFields = Props<typeof RUN_FIELDS>;

/** What a file gives all its cases. */
type Shared = Pick<TestCase, 'inputs' | 'sandbox' | 'checksRepeat' | 'checksDown'>;

/** Throws one `Failure` with every mistake in the files. */
export function readTestFiles(paths: readonly string[]): TestFile[] {
  const found = new Diagnostics();
  const files = paths.flatMap(
    (path) => found.attempt(() => new TestReader(readSource(path), found).read()) ?? [],
  );
  found.throwIfErrors();
  return files;
}

class TestReader {
  constructor(
    private readonly source: Source,
    private readonly found: Diagnostics,
  ) {}

  read(): TestFile {
    const path = this.source.name;
    const root = this.#parse();
    if (!TEST_SUFFIX.test(path) && !child(root, 'cases')) refuseWithoutTests([displayName(path)]);
    const fields = this.#fields(TEST_FILE_FIELDS, root, 'A test file');
    if (!fields) return { path, cases: [] };
    const namesake = TEST_SUFFIX.test(path) ? path.replace(TEST_SUFFIX, '$1') : undefined;
    const shared = {
      inputs: this.#inputs({ ...fields, template: fields.template ?? namesake }, root),
      sandbox: this.#sandbox(root),
      checksRepeat: fields.check_repeat ?? true,
      checksDown: fields.check_down ?? true,
    };
    const cases = entriesOf(child(root, 'cases'));
    if (cases.length === 0) this.#report(nodeNearest(root, ['cases']).span, 'The file has no cases.');
    return { path, cases: cases.flatMap((entry) => this.#case(entry, shared) ?? []) };
  }

  /** A repeated key is an error, since it would hide a case or an expectation. */
  #parse(): Node {
    const warnings = new Diagnostics();
    const root = parseDocument(this.source, { warnings });
    for (const repeat of warnings.all.filter(({ code }) => code === 'duplicate-key'))
      this.found.add({ ...repeat, severity: 'error' });
    return root;
  }

  #case({ name, span, value: node }: Expected<Node>, shared: Shared): TestCase | undefined {
    const fields = this.#fields(CASE_FIELDS, node, 'A case');
    if (!fields) return undefined;
    const first = { ...this.#run(fields, node), span };
    const updates = fields.updates.map((update, index) =>
      this.#run(update, nodeNearest(node, ['updates', index])),
    );
    const inputs = overlay(shared.inputs, first.inputs);
    if (inputs.template === undefined)
      this.#report(span, 'The case needs a "template", since its file is not called NAME.test.yaml.');
    return {
      name,
      span,
      // The case's own signals are its first run's, and end with that run if it is meant to fail.
      inputs: { ...inputs, signals: shared.inputs.signals },
      // The case's own environments are in `inputs` already.
      runs: [{ ...first, inputs: { ...first.inputs, environments: [] } }, ...updates],
      sandbox: { ...shared.sandbox, ...this.#sandbox(node) },
      checksRepeat: fields.check_repeat ?? shared.checksRepeat,
      checksDown: fields.check_down ?? shared.checksDown,
    };
  }

  #run(fields: RunFields, node: Node): Run {
    return {
      span: node.span,
      inputs: this.#inputs(fields, node),
      allowsDataLoss: fields.allow_data_loss,
      expected: this.#expectations(fields.expect, child(node, 'expect')),
    };
  }

  #inputs(
    { template, environments, parameters }: Omit<RunFields, 'expect' | 'allow_data_loss'>,
    node: Node,
  ): Inputs {
    const locate = (path: string): string => resolve(dirname(this.source.name), path);
    const signals = entriesOf(child(node, 'signals')).map(({ name, span, value }) => {
      const given = toValue(value);
      return { to: name, span, bodies: isList(given) ? given : [given] };
    });
    return {
      template: template && locate(template),
      environments: environments.map(locate),
      parameters,
      signals,
    };
  }

  #expectations(fields: RunFields['expect'], node: Node | undefined): Expectations {
    // An empty section is a slip, such as lines that are indented too little, and would pass unnoticed.
    for (const { name, span, value } of entriesOf(node)) {
      if (name !== 'error' && entriesOf(value).length === 0) this.#report(span, `"${name}" expects nothing.`);
    }
    const section = (key: string): Expected<Node>[] => entriesOf(child(node, key));
    const matchers = (key: string): Expected<Matcher>[] =>
      section(key).map((entry) => ({ ...entry, value: readMatcher(entry.value, this.found) }));
    const error = entriesOf(node).find(({ name }) => name === 'error');
    const { code, message } = fields?.error ?? {};
    if (error && !code && !message) this.#report(error.span, '"error" needs a "code" or a "message".');
    if (error && code && !DIAGNOSTIC_CODES.some((known) => known === code)) {
      const { span } = nodeNearest(error.value, ['code']);
      this.#report(span, `No error has the code "${code}".`, didYouMean(code, DIAGNOSTIC_CODES));
    }
    return {
      plan: section('plan').map(({ name, span }) => ({
        name: name as PlanList,
        span,
        value: fields?.plan?.[name as PlanList] ?? [],
      })),
      outputs: matchers('outputs'),
      objects: matchers('objects'),
      counts: section('counts').map((entry) => this.#count(entry)),
      error: error && { code, message, span: error.span },
    };
  }

  #count({ name, span, value: node }: Expected<Node>): Expected<number> {
    if (!OBJECT_KINDS.includes(name)) {
      const hint = didYouMean(name, OBJECT_KINDS) ?? `The kinds are: ${OBJECT_KINDS.join(', ')}.`;
      this.#report(span, `"${name}" is not a kind of object.`, hint);
    }
    const value = toValue(node);
    if (typeof value !== 'bigint') this.#report(node.span, `The count of "${name}" must be a whole number.`);
    return { name, span, value: Number(value) };
  }

  #sandbox(owner: Node): Settings {
    const node = child(owner, 'sandbox');
    return node ? settingsIn(node, 'sandbox', this.found) : {};
  }

  /** The node's fields, or `undefined` if it has a mistake. */
  #fields<S extends Schema>(schema: S, node: Node, title: string): Props<S> | undefined {
    const given = toValue(node) ?? EMPTY_DICT;
    if (!isDict(given)) return this.#report(node.span, `${title} must be a map.`);
    const { values, problems } = normaliseFields(schema, given, 'setting');
    for (const { code, path, message, hint } of problems) {
      const siblings = code === 'unknown-property' ? entriesOf(nodeNearest(node, path.slice(0, -1))) : [];
      const key = siblings.find(({ name }) => name === path.at(-1));
      this.#report((key ?? nodeNearest(node, path)).span, message, hint);
    }
    return problems.length === 0 ? toProps(schema, values) : undefined;
  }

  #report(span: Span, message: string, hint?: string): undefined {
    this.found.error('bad-test', message, { span, hint });
  }
}

function entriesOf(node: Node | undefined): Expected<Node>[] {
  if (node?.kind !== 'map') return [];
  return [...node.entries].map(([key, { keySpan, value }]) => ({ name: keyText(key), span: keySpan, value }));
}
