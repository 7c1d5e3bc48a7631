import type { CompletionItemKind } from 'vscode-languageserver';
import type { Span } from '../document/index.ts';
import type { Edit } from './text/ranges.ts';

export interface Completion {
  readonly label: string;
  readonly kind: CompletionItemKind;
  readonly edit: Edit;
  readonly detail?: string | undefined;
  /** In Markdown. */
  readonly doc?: string | undefined;
  readonly isDeprecated?: boolean | undefined;
}

export interface Occurrence {
  readonly span: Span;
  readonly isDeclaration: boolean;
}

export interface Renaming {
  readonly edits: readonly Edit[];
  /** What is left for the user to do. */
  readonly warning?: string | undefined;
}

/** The name under the cursor. */
export interface Subject {
  readonly span: Span;
  /** In Markdown. */
  describe(): string | undefined;
  definitions(): readonly Span[];
  occurrences(): readonly Occurrence[];
  /** Absent if the name cannot be renamed. Throws a `Failure` if it cannot become this one. */
  readonly rename?: ((name: string) => Promise<Renaming>) | undefined;
}

/** What the server knows of one file. Heat's files and a reclass model's each have their own. */
export interface Language {
  /** How many levels of keys an outline shows. */
  readonly outlineDepth: number;
  complete(offset: number): Completion[];
  subjectAt(offset: number): Subject | undefined;
}
