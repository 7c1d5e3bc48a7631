import { CompletionItemKind } from 'vscode-languageserver';
import {
  child,
  Diagnostics,
  type Entry,
  keyText,
  MASK,
  type Node,
  toJson,
  toValue,
} from '../../document/index.ts';
import {
  DIALECTS,
  type Dialect,
  demandOf,
  type ParameterDeclaration,
  readDialect,
  readParameter,
  type Spellings,
  stringIn,
  type Vocabulary,
  vocabularyOf,
} from '../../template/index.ts';
import { MARK } from '../text/cursor.ts';
import { code, paragraphs, plain } from '../text/markdown.ts';
import { BOOLEANS, type Declared, type Name } from './name.ts';
import { allowedValues } from './schema.ts';

const NEWEST = DIALECTS.findLast(({ family }) => family === 'hot') as Dialect;

/** What a template declares. It takes a half-typed one, which need not even give its version yet. */
export class TemplateView {
  readonly dialect: Dialect;
  readonly vocabulary: Vocabulary;

  constructor(
    readonly path: string,
    readonly root: Node | undefined,
  ) {
    const given = root?.kind === 'map' ? new Diagnostics().attempt(() => readDialect(root)) : undefined;
    this.dialect = given ?? NEWEST;
    this.vocabulary = vocabularyOf(this.dialect);
  }

  get description(): string | undefined {
    return stringIn(field(this.root, this.vocabulary.sections, 'description'));
  }

  get parameters(): Name[] {
    return this.#declared('parameter', CompletionItemKind.Variable, (name, entry) => {
      const declaration = this.#parameter(name, entry);
      return { detail: declaration?.type, doc: () => (declaration ? describeParameter(declaration) : '') };
    });
  }

  get resources(): Name[] {
    return this.#declared('resource', CompletionItemKind.Class, (_, { value }) => ({
      detail: stringIn(field(value, this.vocabulary.resourceKeys, 'type')),
      doc: () => plain(stringIn(field(value, this.vocabulary.resourceKeys, 'description')) ?? ''),
    }));
  }

  get outputs(): Name[] {
    return this.#declared('output', CompletionItemKind.Field, (_, { value }) => ({
      detail: 'output',
      doc: () => plain(stringIn(field(value, this.vocabulary.outputKeys, 'description')) ?? ''),
    }));
  }

  get conditions(): Name[] {
    return this.#declared('condition', CompletionItemKind.Constant, () => ({ detail: 'condition' }));
  }

  resource(name: string): Node | undefined {
    return child(this.#section('resource'), name);
  }

  /** The values that a parameter is limited to. */
  valuesOf(name: string): Name[] {
    const entry = entriesOf(this.#section('parameter')).get(name);
    const declaration = entry && this.#parameter(name, entry);
    if (!declaration || declaration.hidden) return [];
    return declaration.type === 'boolean' ? BOOLEANS : allowedValues(declaration.constraints);
  }

  #section(declares: Declared): Node | undefined {
    return field(this.root, this.vocabulary.sections, `${declares}s`);
  }

  #parameter(name: string, entry: Entry): ParameterDeclaration | undefined {
    return readParameter(name, entry, this.dialect, new Diagnostics());
  }

  #declared(
    declares: Declared,
    kind: CompletionItemKind,
    describe: (name: string, entry: Entry) => Pick<Name, 'detail' | 'doc'>,
  ): Name[] {
    return [...entriesOf(this.#section(declares))].map(([label, entry]) => ({
      label,
      kind,
      declares,
      declaredAt: entry.keySpan,
      ...describe(label, entry),
    }));
  }
}

/** What a map has under the key that HOT calls `name`. */
export function field(node: Node | undefined, spellings: Spellings, name: string): Node | undefined {
  return child(node, Object.keys(spellings).find((key) => spellings[key] === name) ?? name);
}

/** A map's entries, less the one that is being typed. */
export function entriesOf(node: Node | undefined): Map<string, Entry> {
  const entries = node?.kind === 'map' ? [...node.entries] : [];
  return new Map(entries.flatMap(([key, entry]) => (key === MARK ? [] : [[keyText(key), entry] as const])));
}

function describeParameter(declaration: ParameterDeclaration): string {
  const { description, constraints, hidden, immutable, default: given } = declaration;
  const shown = given && (hidden ? MASK : toJson(toValue(given), { unicode: true }));
  return paragraphs(
    description && plain(description),
    constraints.length > 0 && !hidden && plain(`It must ${constraints.map(demandOf).join(' and ')}.`),
    shown === undefined ? 'It has no default.' : `Default: ${code(shown)}`,
    immutable && 'It cannot be changed once the stack exists.',
  );
}
