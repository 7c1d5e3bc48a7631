import { Failure, fail, Source, type Span } from '../../document/index.ts';
import { compilePattern, type Pattern } from '../../regex/index.ts';
import { type Dialect, dialectOf } from '../dialects.ts';
import type { Settings, Written } from '../settings.ts';
import { type Mention, mention } from './definition.ts';
import type { ModelFile } from './storage.ts';

/** A line of `class_mappings`: a glob or a `/regular expression/`, then the classes for nodes that match. */
export interface ClassMapping {
  mentionsFor(node: ModelFile): Mention[];
}

/** How a rule is spelt in one implementation. */
interface RuleSyntax {
  /** The pattern, without any slashes around it, and then the classes. */
  split(rule: string, isRegular: boolean, span: Span): string[];
  /** Finds the references to groups in a class's name. Whichever capture takes part is the number or the name. */
  readonly groupReference: RegExp;
  /** What stands before the name of a node that is in no folder, where paths are matched. */
  readonly topFolder: readonly string[];
}

const SYNTAXES: Readonly<Record<Dialect['patterns'], RuleSyntax>> = {
  python: { split: splitWords, groupReference: /\\(?:(\d\d?)|g<(\w+)>)/g, topFolder: ['.'] },
  rust: { split: splitAtSpaces, groupReference: /(?:\\\\(?=\d)|\$)(\d+)|\$\{(\w+)\}/g, topFolder: [] },
};

export function parseClassMapping(rule: Written, settings: Settings): ClassMapping {
  const syntax = SYNTAXES[dialectOf(settings).patterns];
  const span = rule.span ?? new Source('class_mappings', rule.text).span(0);
  const isRegular = rule.text.startsWith('/');
  const [key = '', ...names] = syntax.split(rule.text, isRegular, span);
  const pattern = isRegular ? patternAt({ text: key, span }) : globAt({ text: key, span });
  return {
    mentionsFor({ name, folders, stem }) {
      const path = [...(folders.length > 0 ? folders : syntax.topFolder), stem].join('/');
      const subject = settings.class_mappings_match_path ? path : name;
      const match = isRegular ? pattern.search(subject) : pattern.fullMatch(subject);
      if (!match) return [];
      const fill = (written: string): string =>
        written.replace(syntax.groupReference, (_, digits?: string, label?: string) => {
          const index = Number(digits ?? pattern.groupNames.get(label ?? '') ?? label);
          if (index === 0) return match.text;
          if (index <= match.groups.length) return match.groups[index - 1]?.text ?? '';
          return fail('bad-class-mapping', `The mapping "${rule.text}" has no group ${digits ?? label}.`, {
            span,
          });
        });
      return names.map((written) => mention(isRegular ? fill(written) : written, span, settings));
    },
  };
}

export function globAt({ text, span }: Written): Pattern {
  return patternAt({ text: globPattern(text), span });
}

/** A regular expression from the settings, with any fault placed where it was written. */
export function patternAt({ text, span }: Written): Pattern {
  try {
    return compilePattern(text);
  } catch (error) {
    throw error instanceof Failure
      ? new Failure(error.diagnostics.map((each) => ({ ...each, span })))
      : error;
  }
}

/** Words as a shell splits them, except that slashes quote the first word of a regular expression's rule. */
function splitWords(rule: string, isRegular: boolean, span: Span): string[] {
  const refuse = (): never =>
    fail('bad-class-mapping', `The mapping "${rule}" lacks a closing quote or slash.`, { span });
  const later = /\s*((?:'[^']*'|"(?:\\.|[^"\\])*"|\\.|[^\s'"\\])+)/sy;
  const words: string[] = [];
  if (isRegular) {
    const word = /(?:\/(?:\\.|[^/\\])*\/|\\.|[^\s/\\])+/sy.exec(rule)?.[0] ?? refuse();
    words.push(word.replace(/\/((?:\\.|[^/\\])*)\//gs, '$1'));
    later.lastIndex = word.length;
  }
  let end = later.lastIndex;
  for (let word = later.exec(rule); word; word = later.exec(rule)) {
    words.push(unquote(word[1] ?? ''));
    end = later.lastIndex;
  }
  return rule.slice(end).trim() === '' ? words : refuse();
}

/** Words with no quoting. A backslash before a leading `*` only keeps YAML from seeing an alias. */
function splitAtSpaces(rule: string, isRegular: boolean, span: Span): string[] {
  const [key = '', ...names] = rule.trim().split(/\s+/);
  if (!isRegular) return [key.replace(/^\\\*/, '*'), ...names];
  if (key.length < 2 || !key.endsWith('/'))
    fail('bad-class-mapping', `The mapping "${rule}" lacks a closing slash before its first space.`, {
      span,
    });
  return [key.slice(1, -1), ...names];
}

function unquote(word: string): string {
  return word.replace(
    /'([^']*)'|"((?:\\.|[^"\\])*)"|\\(.)/gs,
    (_, single?: string, double?: string, escaped?: string) =>
      single ?? escaped ?? double?.replace(/\\(["\\])/g, '$1') ?? '',
  );
}

function globPattern(glob: string): string {
  const translated = glob.replace(
    /\[(!?)(\]?[^\]]*)\]|[^\p{L}\d_]/gu,
    (token, not?: string, set?: string) => {
      if (set !== undefined) return `[${not ? '^' : ''}${set.replace(/[\\[\]^]/g, '\\$&')}]`;
      if (token === '*') return '.*';
      return token === '?' ? '.' : `\\${token}`;
    },
  );
  return `(?s)${translated}`;
}
