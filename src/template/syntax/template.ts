import {
  type Diagnostic,
  Diagnostics,
  didYouMean,
  type Entry,
  Failure,
  fail,
  type MapNode,
  type Node,
  nearest,
  parseDocument,
  type Source,
  type Span,
  toText,
  UNKNOWN,
  type Value,
} from '../../document/index.ts';
import { concealNear, mayHoldSecret } from '../conceal.ts';
import { DIALECTS, type Dialect } from '../dialects.ts';
import type { ParameterDeclaration, ParameterGroup } from '../model.ts';
import { Compiler } from './compile.ts';
import type { Expression } from './expression.ts';
import {
  contentOf,
  type Fields,
  keysNamed,
  type Layout,
  namedEntries,
  readFields,
  reportType,
  textOf,
} from './fields.ts';
import { readParameter, readParameterGroups } from './parameters.ts';
import {
  type OutputDefinition,
  type ResourceDefinition,
  readOutput,
  readResource,
  versioned,
} from './resources.ts';

/** A compiled template of any dialect. It depends only on its own text, so stacks can share it. */
export interface Template {
  readonly source: Source;
  readonly root: Node;
  readonly dialect: Dialect;
  readonly description: string | undefined;
  /** Every declared parameter's name, including those whose declarations are invalid. */
  readonly parameterNames: ReadonlySet<string>;
  readonly parameters: ReadonlyMap<string, ParameterDeclaration>;
  readonly parameterGroups: readonly ParameterGroup[];
  readonly unusedParameters: readonly ParameterDeclaration[];
  readonly mappings: Value;
  readonly conditions: ReadonlyMap<string, Expression>;
  readonly resources: ReadonlyMap<string, ResourceDefinition>;
  readonly outputs: ReadonlyMap<string, OutputDefinition>;
  /** The defaults of hidden parameters, which no excerpt may show. */
  readonly secretSpans: readonly Span[];
  /** The diagnostics that do not depend on parameter values. */
  readonly findings: readonly Diagnostic[];
}

type Section =
  | 'version'
  | 'description'
  | 'parameters'
  | 'parameter_groups'
  | 'mappings'
  | 'conditions'
  | 'resources'
  | 'outputs';

const SECTIONS: Readonly<Record<Dialect['family'], Readonly<Record<string, Section>>>> = {
  hot: keysNamed('description', 'parameters', 'parameter_groups', 'conditions', 'resources', 'outputs'),
  cfn: {
    Description: 'description',
    Parameters: 'parameters',
    Mappings: 'mappings',
    Conditions: 'conditions',
    Resources: 'resources',
    Outputs: 'outputs',
  },
};

export const VERSION_KEYS = [...new Set(DIALECTS.map(({ versionKey }) => versionKey))];

/** Whether a file is worth parsing as a template. */
export function mayBeTemplate(text: string): boolean {
  return VERSION_KEYS.some((key) => text.includes(key));
}

/** Throws a `Failure` if the text cannot be read as a template at all. Lesser mistakes are its `findings`. */
export function compileTemplate(source: Source): Template {
  const found = new Diagnostics();
  const root = parseTemplate(source, found);
  const dialect = readDialect(asTemplate(root));
  const sections = readFields(root, templateLayout(dialect), found) ?? {};

  const declared = namedEntries(sections.parameters, 'The parameters', found);
  const parameterNames = new Set(declared.map(([name]) => name));
  const parameters = byName(
    declared.flatMap(([name, entry]) => readParameter(name, entry, dialect, found) ?? []),
  );
  const compiler = new Compiler(dialect, found);
  const body = compileBody(sections, compiler, found);
  const isRead = (name: string): boolean => compiler.namesRead.has(name) || compiler.namesRead.has(UNKNOWN);
  const parameterGroups = readParameterGroups(sections.parameter_groups?.value, parameterNames, found);
  const secretSpans = declared.flatMap(([, { value }]) => hiddenDefault(value));
  return {
    source,
    root,
    dialect,
    description: textOf(sections.description),
    parameterNames,
    parameters,
    parameterGroups,
    unusedParameters: compiler.isComplete ? [...parameters.values()].filter(({ name }) => !isRead(name)) : [],
    mappings: contentOf(sections.mappings),
    ...body,
    secretSpans,
    findings: found.all.map((finding) => concealNear(secretSpans, finding)),
  };
}

export function templateLayout(dialect: Dialect): Layout<Section> {
  const keys = { [dialect.versionKey]: 'version' as const, ...SECTIONS[dialect.family] };
  return versioned('a template', keys, dialect);
}

function parseTemplate(source: Source, warnings: Diagnostics): Node {
  try {
    return parseDocument(source, { warnings, textKeys: true });
  } catch (error) {
    if (!(error instanceof Failure)) throw error;
    throw new Failure(
      error.diagnostics.map((each) => ({ ...each, concealed: !each.span || mayHoldSecret(each.span) })),
    );
  }
}

function compileBody(
  sections: Fields<Section>,
  compiler: Compiler,
  found: Diagnostics,
): Pick<Template, 'conditions' | 'resources' | 'outputs'> {
  const entriesOf = (section: Section): [string, Entry][] =>
    namedEntries(sections[section], `The ${section}`, found);
  const conditions = sections.conditions?.value;
  if (conditions && conditions.kind !== 'map') reportType(conditions, 'The conditions', 'a map', found);
  return {
    conditions: new Map(
      entriesOf('conditions').map(([name, { value }]) => [name, compiler.compile(value, 'condition')]),
    ),
    resources: byName(
      entriesOf('resources').map(([name, entry]) => readResource(name, entry, compiler, found)),
    ),
    outputs: byName(entriesOf('outputs').map(([name, entry]) => readOutput(name, entry, compiler, found))),
  };
}

function byName<Item extends { readonly name: string }>(items: readonly Item[]): Map<string, Item> {
  return new Map(items.map((item) => [item.name, item]));
}

/** The position of a hidden parameter's default. Misspelt keys count, so that a typo cannot reveal a secret. */
function hiddenDefault(declaration: Node): Span[] {
  if (declaration.kind !== 'map') return [];
  const near = (...keys: string[]): Node[] =>
    [...declaration.entries].filter(([key]) => nearest(String(key), keys)).map(([, { value }]) => value);
  const isHidden = near('hidden', 'NoEcho').some((flag) => flag.kind !== 'scalar' || flag.value !== false);
  return isHidden ? near('default').map(({ span }) => span) : [];
}

function asTemplate(root: Node): MapNode {
  if (root.kind === 'map') return root;
  return fail('not-a-template', 'This is not a template: it must be a map of sections.', {
    span: root.span,
    concealed: true,
    hint: 'A template starts with a line such as "heat_template_version: wallaby".',
  });
}

/** Throws a `Failure` if the template gives no version that exists. */
export function readDialect(root: MapNode): Dialect {
  const [versionKey, rival] = VERSION_KEYS.filter((key) => root.entries.has(key));
  if (versionKey === undefined) {
    const slip = [...root.entries].find(([key]) => nearest(String(key), VERSION_KEYS));
    return fail('not-a-template', 'This is not a template: it gives no version.', {
      span: slip?.[1].keySpan ?? root.span.source.span(root.span.start),
      concealed: !slip,
      hint:
        didYouMean(String(slip?.[0] ?? ''), VERSION_KEYS) ??
        'Add a line such as "heat_template_version: wallaby".',
    });
  }
  if (rival !== undefined) {
    fail('unknown-version', `A template cannot have both ${versionKey} and ${rival}.`, {
      span: root.entries.get(rival)?.keySpan,
    });
  }

  const entry = root.entries.get(versionKey);
  const version = toText(contentOf(entry));
  const candidates = DIALECTS.filter((dialect) => dialect.versionKey === versionKey);
  const names = candidates.map((each) => (each.release ? `${each.version} (${each.release})` : each.version));
  return (
    candidates.find((dialect) => dialect.version === version || dialect.release === version) ??
    fail('unknown-version', `There is no ${versionKey} "${version}".`, {
      span: entry?.value.span,
      hint: `Use one of ${names.join(', ')}.`,
    })
  );
}
