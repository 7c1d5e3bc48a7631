import { CompletionItemKind } from 'vscode-languageserver';
import type { Span } from '../../document/index.ts';

/** The things that a template declares, and that can be renamed. */
export type Declared = 'parameter' | 'resource' | 'output' | 'condition';

/** Something that may be written at a place. Completion lists these, and the other features find the one that is written. */
export interface Name {
  readonly label: string;
  readonly kind: CompletionItemKind;
  /** What comes before the name in a longer text, such as `resource.0.` in an attribute. */
  readonly prefix?: string | undefined;
  readonly detail?: string | undefined;
  /** In Markdown. */
  readonly doc?: (() => string) | undefined;
  readonly declaredAt?: Span | undefined;
  readonly declares?: Declared | undefined;
  readonly isDeprecated?: boolean | undefined;
  /** It is understood where it is written, and never offered. */
  readonly isHidden?: boolean | undefined;
}

export function keywords(labels: Iterable<string>): Name[] {
  return Array.from(labels, (label) => ({ label, kind: CompletionItemKind.Keyword }));
}

export function values(labels: Iterable<string>): Name[] {
  return Array.from(labels, (label) => ({ label, kind: CompletionItemKind.EnumMember }));
}

export const BOOLEANS = values(['true', 'false']);

export function prefixed(prefix: string, names: readonly Name[]): Name[] {
  return names.map((name) => ({ ...name, prefix: prefix + (name.prefix ?? '') }));
}

export function hidden(names: readonly Name[]): Name[] {
  return names.map((name) => ({ ...name, isHidden: true }));
}

export function isWrittenIn({ label, prefix }: Name, text: string): boolean {
  return prefix === undefined ? text === label : `${text}.`.startsWith(`${prefix}${label}.`);
}
