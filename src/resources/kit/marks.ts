import { TOKEN_PREFIX } from './context.ts';
import type { NamedObject } from './instance.ts';

/**
 * What Hearth has written on an object. The text is `hearth:STACK_DIGEST:KEY:STACK_ID:PATH`, of which the part up to
 * the key is the object's token. A helper object, or one made by an earlier release, has only the token.
 */
export interface Mark {
  readonly text: string;
  readonly token: string;
  /** The key of the object's record. */
  readonly key: string;
  readonly stackId?: string | undefined;
  /** The root stack's name, then each nested stack as `NAME=KEY`, then the resource's name. */
  readonly path?: readonly string[] | undefined;
}

/** An object as a listing shows it. */
export interface ListedObject extends NamedObject {
  readonly name?: string | undefined;
  readonly mark?: Mark | undefined;
  /** All that the listing shows of the object, marks included. */
  readonly live?: object;
}

/** The longest description or metadata value that most services take. */
export const LONGEST_LABEL = 255;

const MARK = `(${TOKEN_PREFIX}[\\da-f]{16}:([a-z2-7]{12}))(?::([\\da-f-]{36})(?::([\\w.~=/-]+))?)?`;
const MARKED_TEXT = new RegExp(`^${MARK}$| \\[${MARK}\\]$`);
const WHOLE_MARK = new RegExp(`${MARK}(?=\\]?$)`);

/** The mark that a description is or ends with, if it has one. */
export function readMark(description: string | null | undefined): Mark | undefined {
  const [ending = ''] = MARKED_TEXT.exec(description ?? '') ?? [];
  const [text, token = '', key = '', stackId, path] = WHOLE_MARK.exec(ending) ?? [];
  return text ? { text, token, key, stackId, path: path?.split('/') } : undefined;
}

export function isMark(text: string | null | undefined): boolean {
  return Boolean(text) && readMark(text)?.text === text;
}

/** The user's part of a description. */
export function withoutMark(description: string): string {
  return description.replace(MARKED_TEXT, '');
}

/** The user's description, followed by as many of the mark's parts as fit within `limit`. */
export function withMark(description: unknown, mark: string, limit: number = LONGEST_LABEL): string {
  const own = String(description ?? '');
  const parts = mark.split(':');
  const forms = [5, 4, 3].map((count) => parts.slice(0, count).join(':'));
  return forms.map((form) => (own ? `${own} [${form}]` : form)).find(({ length }) => length <= limit) ?? own;
}
