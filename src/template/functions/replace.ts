import {
  compareText,
  type Dict,
  isDict,
  isList,
  isTruthy,
  isUnknown,
  type List,
  toText,
  UNKNOWN,
  type Unknown,
  type Value,
} from '../../document/index.ts';
import { checkSize, holdsUnknown } from '../evaluation/measure.ts';
import { ITEM_SIZE } from '../limits.ts';
import {
  argumentList,
  argumentMap,
  type Call,
  checkMap,
  quoted,
  refuse,
  type TemplateFunction,
  wrongType,
} from './function.ts';
import { embeddedJson, warnOfCollection } from './text.ts';

interface Rules {
  /** A replacement that is a list or map is written as JSON. The first HOT versions refuse one. */
  readonly embedsJson?: boolean;
  readonly needsEveryKey?: boolean;
  readonly needsEveryValue?: boolean;
}

/** A part of the text: a string that is still searched for keys, or a replacement, which is not searched again. */
type Piece = string | { readonly text: string | Unknown };

/** The work counted for each character searched, where building a character counts as 1. */
const SEARCH_COST = 1 / 16;

function replace(template: Value, params: Value, call: Call, rules: Rules): Value {
  if (typeof template !== 'string' && !isUnknown(template)) wrongType('a string as its template', template);
  checkMap(params, 'its params');
  if (isUnknown(template) || !isDict(params)) return UNKNOWN;

  let pieces: Piece[] = [template];
  for (const key of longestFirst(params)) {
    call.spend(template.length * SEARCH_COST + pieces.length);
    const replacement = { text: textFor(params.get(key) ?? null, key, call, rules) };
    const replaced = splice(pieces, key, replacement, call);
    if (rules.needsEveryKey && replaced.length === pieces.length) {
      refuse(`does not find ${quoted(key, call)} in its template`);
    }
    pieces = replaced;
  }
  return assemble(pieces, call);
}

function longestFirst(params: Dict): string[] {
  const keys = [...params.keys()].map((key) =>
    typeof key === 'string' ? key : wrongType('strings as keys', key),
  );
  if (keys.includes('')) refuse('cannot replace an empty string');
  return keys.sort((left, right) => [...right].length - [...left].length || compareText(left, right));
}

function textFor(value: Value, key: string, call: Call, rules: Rules): string | Unknown {
  const isCollection = isList(value) || isDict(value);
  if (rules.needsEveryValue && (value === null || value === '' || (isCollection && !isTruthy(value)))) {
    refuse(`has an empty value for ${quoted(key, call)}`);
  }
  if (!rules.embedsJson) warnOfCollection(value, call);
  if (isCollection && !rules.embedsJson) wrongType(`a string or a number for ${quoted(key, call)}`, value);
  if (holdsUnknown(value)) return UNKNOWN;
  return isCollection ? embeddedJson(value, call) : toText(value ?? '');
}

function splice(pieces: readonly Piece[], key: string, replacement: Piece, call: Call): Piece[] {
  const spliced: Piece[] = [];
  for (const piece of pieces) {
    if (typeof piece !== 'string') {
      spliced.push(piece);
      continue;
    }
    let from = 0;
    for (let at = piece.indexOf(key); at >= 0; at = piece.indexOf(key, from)) {
      call.spend(2 * ITEM_SIZE);
      spliced.push(piece.slice(from, at), replacement);
      from = at + key.length;
    }
    spliced.push(piece.slice(from));
  }
  return spliced;
}

function assemble(pieces: readonly Piece[], call: Call): Value {
  const texts = pieces.map((piece) => (typeof piece === 'string' ? piece : piece.text));
  if (!texts.every((text) => typeof text === 'string')) return UNKNOWN;
  const size = texts.reduce((total, text) => total + text.length, 0);
  checkSize(size);
  call.spend(size);
  return texts.join('');
}

export function strReplace(rules: Rules): TemplateFunction {
  return {
    usage: '{template: STRING, params: {KEY: VALUE, ...}}',
    omittedIsNull: true,
    check: (written) => checkMap(argumentMap(written, ['template', 'params']).get('params'), 'its params'),
    apply(args, call) {
      const given = args as Dict;
      return replace(given.get('template') ?? null, given.get('params') ?? null, call, rules);
    },
  };
}

export const cfnReplace: TemplateFunction = {
  usage: '[{KEY: VALUE, ...}, STRING]',
  check: (written) => checkMap(argumentList(written, 2)[0], 'its first argument'),
  apply(args, call) {
    const [params = null, template = null] = args as List;
    return replace(template, params, call, {});
  },
};
