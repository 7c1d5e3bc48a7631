import { readdirSync, statSync } from 'node:fs';
import { dirname, resolve } from 'node:path';
import {
  child,
  Diagnostics,
  type Node,
  parseDocument,
  readSource,
  type Span,
  toText,
  toValue,
} from '../document/index.ts';

export interface Definition {
  readonly kind: 'parameter' | 'resource';
  /** The declared type, in the file's own spelling. */
  readonly type?: string | undefined;
  readonly span?: Span;
  /**
   * An include passes a value for this name. Merging substitutes the value only for a plain reference, with
   * no path.
   */
  readonly isSubstituted?: boolean;
}

export type Definitions = ReadonlyMap<string, readonly Definition[]>;

/** The parameters and resources that a template or fragment defines, in HOT or CloudFormation. */
export function definitionsIn(root: Node): Definitions {
  const found = new Map<string, Definition[]>();
  const add = (section: Node | undefined, kind: Definition['kind'], isSubstituted: boolean = false): void => {
    for (const [key, { keySpan, value }] of section?.kind === 'map' ? section.entries : []) {
      const typeNode = isSubstituted ? undefined : either(value, 'Type');
      const type = typeNode && toText(toValue(typeNode));
      found.set(String(key), [
        ...(found.get(String(key)) ?? []),
        { kind, type, span: keySpan, isSubstituted },
      ]);
      if (type === 'FileInclude') add(either(value, 'Parameters'), 'parameter', true);
    }
  };
  const addIncludes = (node: Node): void => {
    add(child(child(node, '__include__'), 'params'), 'parameter', true);
    for (const { value } of node.kind === 'map' ? node.entries.values() : []) addIncludes(value);
  };
  add(either(root, 'Resources'), 'resource');
  add(either(root, 'Parameters'), 'parameter');
  addIncludes(root);
  return found;
}

function either(node: Node, key: string): Node | undefined {
  return child(node, key) ?? child(node, key.toLowerCase());
}

/** The names that the templates in each folder define. A folder is read only if a name is missing. */
export class Folders {
  readonly #read = new Map<string, Definitions[]>();

  beside(path: string): readonly Definitions[] {
    const folder = dirname(resolve(path));
    const definitions = this.#read.get(folder) ?? templatesIn(folder).flatMap(definitionsInFile);
    this.#read.set(folder, definitions);
    return definitions;
  }
}

function templatesIn(folder: string): string[] {
  try {
    return readdirSync(folder)
      .filter((name) => /\.(?:ya?ml|json|template)$/i.test(name))
      .map((name) => resolve(folder, name))
      .filter((path) => statSync(path, { throwIfNoEntry: false })?.isFile())
      .sort();
  } catch {
    // A folder that cannot be listed defines no names. Each name that stays undefined is reported later.
    return [];
  }
}

function definitionsInFile(path: string): Definitions[] {
  const root = new Diagnostics().attempt(() => parseDocument(readSource(path), { textKeys: true }));
  return root ? [definitionsIn(root)] : [];
}

/** Resolves the names that one file refers to, as parameters or resources. */
export class Names {
  /** @param scopes Groups of files, the nearest first. The first group that defines a name decides. */
  constructor(private readonly scopes: readonly (() => readonly Definitions[])[]) {}

  /** The definitions of a name, which may disagree if several files define it. Empty if none does. */
  definitions(name: string): Definition[] {
    for (const scope of this.scopes) {
      const all = scope().flatMap((file) => file.get(name) ?? []);
      const declared = all.filter(({ isSubstituted }) => !isSubstituted);
      if (all.length > 0) return declared.length > 0 ? declared : all;
    }
    return [];
  }

  /** A name's declared type, or `undefined` unless all its definitions agree. */
  typeOf(kind: Definition['kind'], name: string | undefined): string | undefined {
    const definitions = name === undefined ? [] : this.definitions(name).filter((each) => each.kind === kind);
    const types = new Set(definitions.map(({ type }) => type));
    return types.size === 1 ? [...types][0] : undefined;
  }

  isSubstituted(name: string): boolean {
    const files = this.scopes.flatMap((scope) => scope());
    return files.some((file) => file.get(name)?.some((definition) => definition.isSubstituted));
  }
}
