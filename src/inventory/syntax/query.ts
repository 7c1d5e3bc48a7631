import { fail, type Scalar, type Span } from '../../document/index.ts';
import type { Settings } from '../settings.ts';
import { splitPath } from './path.ts';

/** `$[ +AllEnvs exports:ip if exports:role == web ]` */
export interface Query {
  readonly kind: 'query';
  readonly text: string;
  readonly allEnvironments: boolean;
  readonly ignoresErrors: boolean;
  /** The export to collect from each node. Without one, the answer is a list of the nodes' names. */
  readonly collects: readonly string[] | undefined;
  /** Joined from left to right: "and" binds no tighter than "or". */
  readonly tests: readonly Test[];
}

export interface Test {
  readonly joinedBy: 'and' | 'or';
  readonly exported: readonly string[];
  readonly wantsEqual: boolean;
  readonly against: { readonly literal: Scalar } | { readonly ownKeys: readonly string[] };
}

const OPTION = /\s*\+(allenvs|ignoreerrors)/iy;
const WORD = /\s*([!-~]+)/y;
const IF = /\s*(if)/iy;
const COMPARISON = /\s*([=!]=)/y;
const JOINT = /\s*(and|or)/iy;
const USAGE =
  'Write "exports:KEY", "exports:KEY if TEST" or "if TEST", where a test is "exports:KEY == VALUE".';

/** @param body What stands between the brackets. */
export function parseQuery(body: string, settings: Settings, span: Span, path: string): Query {
  const text = settings.export_sentinels.join(body);
  let at = 0;
  const take = (token: RegExp): string | undefined => {
    token.lastIndex = at;
    const found = token.exec(body)?.[1];
    if (found !== undefined) at = token.lastIndex;
    return found;
  };
  const refuse = (): never =>
    fail('reference-syntax', `The query ${text} at "${path}" cannot be read.`, { span, hint: USAGE });
  const refuseMeaning = (why: string): never =>
    fail('bad-query', `The query ${text} at "${path}" ${why}.`, { span, hint: USAGE });

  const readTest = (joinedBy: string): Test => {
    const [left, comparison, right] = [take(WORD), take(COMPARISON), take(WORD)];
    if (!left || !comparison || !right) return refuse();
    const [leftKeys, rightKeys] = [left, right].map((word) => keysUnder('exports', word, settings));
    if (leftKeys && rightKeys) refuseMeaning('compares two exports');
    const other = leftKeys ? right : left;
    const ownKeys = keysUnder('self', other, settings);
    return {
      joinedBy: joinedBy.toLowerCase() === 'and' ? 'and' : 'or',
      exported: leftKeys ?? rightKeys ?? refuseMeaning('has a test with no export in it'),
      wantsEqual: comparison === '==',
      against: ownKeys ? { ownKeys } : { literal: readLiteral(other) },
    };
  };

  const options: string[] = [];
  for (let option = take(OPTION); option; option = take(OPTION)) options.push(option.toLowerCase());
  const startsWithTest = /^\s*if(?!\S*\s*$|\S+\s+if)/i.test(body.slice(at));
  const collects = startsWithTest ? undefined : splitPath(take(WORD) ?? refuse(), settings).slice(1);
  const tests: Test[] = [];
  for (let joint = take(IF); joint; joint = take(JOINT)) tests.push(readTest(joint));
  if (body.slice(at).trim() !== '') refuse();
  if (collects?.length === 0) refuseMeaning('names no export');

  return {
    kind: 'query',
    text,
    allEnvironments: options.includes('allenvs'),
    ignoresErrors: options.includes('ignoreerrors') || settings.inventory_ignore_failed_render,
    collects,
    tests,
  };
}

function keysUnder(root: string, word: string, settings: Settings): string[] | undefined {
  const [first, ...keys] = splitPath(word, settings);
  return first?.toLowerCase() === root && keys.length > 0 ? keys : undefined;
}

function readLiteral(word: string): Scalar {
  if (/^-?\d+$/.test(word)) return BigInt(word);
  if (/^-?(\d+\.\d*|\.\d+)$/.test(word)) return Number(word);
  return /^(true|false)$/i.test(word) ? word.toLowerCase() === 'true' : word;
}
