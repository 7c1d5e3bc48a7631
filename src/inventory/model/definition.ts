import {
  child,
  type Diagnostic,
  Diagnostics,
  describeType,
  didYouMean,
  Failure,
  fail,
  isError,
  type Node,
  parseYaml,
  type Source,
  type Span,
  toText,
  toValue,
  type Value,
} from '../../document/index.ts';
import { dialectOf } from '../dialects.ts';
import type { Settings } from '../settings.ts';
import { modelYaml } from '../syntax/scalars.ts';
import { compile, compileText } from '../tree/compile.ts';
import { type Literal, Mapping, type Template } from '../tree/items.ts';
import type { Merger } from '../tree/merge.ts';
import type { ModelFile } from './storage.ts';

/** What one file says: a class's or a node's. */
export interface Definition {
  readonly name: string;
  readonly span: Span;
  readonly mentions: readonly Mention[];
  readonly applications: readonly string[];
  /** Where each of those is written. */
  readonly applicationSpans: readonly Span[];
  readonly parameters: Mapping;
  readonly exports: Mapping;
  readonly environment: Value;
  /** What reclass passes over in silence. */
  readonly warnings: readonly Diagnostic[];
}

/** An entry of a `classes` list. */
export interface Mention {
  /** With a relative name made whole, and references left in. */
  readonly name: string;
  readonly span: Span;
  readonly item: Literal | Template;
}

const SECTIONS = ['classes', 'applications', 'parameters'];
const QUERY_SECTIONS = ['exports', 'environment'];

export function sectionsOf(settings: Settings): string[] {
  return dialectOf(settings).queriesFind === 'none' ? SECTIONS : [...SECTIONS, ...QUERY_SECTIONS];
}

export function readDefinition(
  file: ModelFile,
  source: Source,
  settings: Settings,
  merger: Merger,
): Definition {
  const found = new Diagnostics();
  const root = parseYaml(source, { warnings: found, ...modelYaml(settings) });
  if (root.kind !== 'map' && !isNull(root)) {
    fail('bad-definition', `The file must hold a map, not ${describeType(toValue(root))}.`, {
      span: root.span,
    });
  }
  const span = source.span(0);
  const sections = sectionsOf(settings);
  warnOfUnknownSections(root, sections, found);
  const sectionNode = (key: string): Node | undefined =>
    sections.includes(key) ? child(root, key) : undefined;
  const section = (key: string): Mapping => {
    const node = sectionNode(key);
    if (node?.kind === 'map') return merger.prepare(compile(node, '', settings, found) as Mapping);
    if (!isNull(node)) found.error('bad-definition', `"${key}" must be a map.`, { span: node?.span });
    return new Mapping({ span, path: '' }, new Map());
  };

  const environment = sectionNode('environment');
  const applications = namesIn(root, 'applications', found);
  const definition = {
    name: file.name,
    span,
    mentions: namesIn(root, 'classes', found).flatMap(
      ({ text, span }) =>
        found.attempt(() => mention(absoluteName(text, file, settings), span, settings)) ?? [],
    ),
    applications: applications.map(({ text }) => text),
    applicationSpans: applications.map((each) => each.span),
    parameters: section('parameters'),
    exports: section('exports'),
    environment: environment ? toValue(environment) : null,
    warnings: found.all,
  };
  if (found.hasErrors) throw new Failure(found.all.filter(isError));
  return definition;
}

export function mention(name: string, span: Span, settings: Settings): Mention {
  const forbidden = /[ /]/.exec(name);
  if (forbidden) {
    fail('bad-class-name', `The class name "${name}" cannot hold "${forbidden[0]}".`, {
      span,
      hint: forbidden[0] === '/' ? 'Put dots between the folders.' : undefined,
    });
  }
  return { name, span, item: compileText(name, { span, path: 'classes' }, settings) };
}

function warnOfUnknownSections(root: Node, sections: readonly string[], found: Diagnostics): void {
  for (const [key, { keySpan: span }] of root.kind === 'map' ? root.entries : []) {
    const name = toText(key);
    if (sections.includes(name)) continue;
    const hint = QUERY_SECTIONS.includes(name)
      ? "The model's dialect has no such section."
      : (didYouMean(name, sections) ?? 'Values belong under "parameters".');
    found.warn('unknown-section', `The section "${name}" does nothing.`, { span, hint, concealed: true });
  }
}

/** Each leading dot drops one part from the end of the name of the file that holds it. */
export function absoluteName(name: string, file: ModelFile | undefined, settings: Settings): string {
  const dots = name.search(/[^.]|$/);
  return dots === 0 ? name : [...stepsTo(file, settings).slice(0, -dots), name.slice(dots)].join('.');
}

function stepsTo(file: ModelFile | undefined, settings: Settings): readonly string[] {
  if (dialectOf(settings).relativeNamesClimb === 'dots') return file?.name.split('.') ?? [];
  if (file?.kind !== 'class') return [];
  return file.stem === 'init' ? file.folders : [...file.folders, file.stem];
}

/** reclass takes a map for its keys and a string for its letters. */
function namesIn(root: Node, key: string, found: Diagnostics): { text: string; span: Span }[] {
  const node = child(root, key);
  if (!node || isNull(node)) return [];
  if (node.kind === 'map') {
    return [...node.entries].map(([name, { keySpan }]) => ({ text: toText(name), span: keySpan }));
  }
  if (node.kind === 'scalar' && typeof node.value === 'string') {
    return Array.from(node.value, (text) => ({ text, span: node.span }));
  }
  return (node.kind === 'list' ? node.items : [node]).flatMap((item) => {
    if (item.kind === 'scalar' && typeof item.value === 'string')
      return { text: item.value, span: item.span };
    const message = `"${key}" must list names, and this is ${describeType(toValue(item))}.`;
    found.error('bad-definition', message, { span: item.span, hint: 'Quote it if it is a name.' });
    return [];
  });
}

function isNull(node: Node | undefined): boolean {
  return node === undefined || (node.kind === 'scalar' && node.value === null);
}
