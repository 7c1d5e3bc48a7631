import { isMap, isScalar, type Pair, type ParsedNode, parseDocument, type YAMLMap } from 'yaml';
import {
  Diagnostics,
  type Dict,
  fail,
  identical,
  isDict,
  parseYaml,
  Source,
  toFlowYaml,
  toJson,
  toText,
  toValue,
  toYaml,
  type Value,
} from '../../document/index.ts';
import type { Settings } from '../settings.ts';
import { modelYaml } from '../syntax/scalars.ts';

type YamlPair = Pair<ParsedNode, ParsedNode | null>;
type Splice = readonly [start: number, end: number, text: string];

const ONE_LINE = { unicode: true, width: Number.POSITIVE_INFINITY };

/** A file's text with one value set. Every other character stays, comments included. */
export function withValue(source: Source, keys: readonly string[], value: Value, settings: Settings): string {
  const prefixes = ['', settings.dict_key_override_prefix, settings.dict_key_constant_prefix];
  const spellings = (key: string): string[] => prefixes.map((prefix) => prefix + key);
  const wanted = assign(read(source, settings), keys, value, spellings, source);

  const { text } = source;
  const root = parseDocument(text, { schema: 'failsafe', uniqueKeys: false }).contents;
  const [start, end, piece] = isMap(root)
    ? spliceInto(text, root as YAMLMap.Parsed, keys, value, spellings)
    : linesAfter(text, text.length, '', nest(keys, value));
  const newline = text.includes('\r\n') ? '\r\n' : '\n';
  const edited = text.slice(0, start) + piece.replaceAll('\n', newline) + text.slice(end);

  const result = new Diagnostics().attempt(() => read(new Source(source.name, edited), settings));
  if (result !== undefined && identical(result, wanted)) return edited;
  return fail('cannot-edit', `"${keys.at(-1)}" cannot be set here without changing something else.`, {
    span: source.span(start),
    concealed: true,
    hint: 'An anchor or an alias is the likely reason. Edit the file by hand.',
  });
}

function read(source: Source, settings: Settings): Value {
  return toValue(parseYaml(source, modelYaml(settings)));
}

function assign(
  data: Value,
  [key, ...below]: readonly string[],
  value: Value,
  spellings: (key: string) => string[],
  source: Source,
): Value {
  if (key === undefined) return value;
  if (data !== null && !isDict(data)) {
    fail('cannot-edit', `"${key}" cannot be set, because what should hold it is not a map.`, {
      span: source.span(0),
      concealed: true,
    });
  }
  const map = new Map(data);
  const held = [...map.keys()].findLast((each) => spellings(key).includes(toText(each))) ?? key;
  return map.set(held, assign(map.get(held) ?? null, below, value, spellings, source));
}

function spliceInto(
  text: string,
  map: YAMLMap.Parsed,
  keys: readonly string[],
  value: Value,
  spellings: (key: string) => string[],
): Splice {
  const [key = '', ...below] = keys;
  const entry = map.items.findLast(
    (each) => isScalar(each.key) && spellings(key).includes(String(each.key.value)),
  );
  if (!entry) return append(text, map, nest(keys, value) as Dict);
  const held = entry.value;
  if (below.length > 0 && isMap(held))
    return spliceInto(text, held as YAMLMap.Parsed, below, value, spellings);

  const [, keyEnd] = entry.key.range;
  const [start, end] = held?.range ?? [keyEnd, keyEnd];
  if (below.length > 0 && start === end && !map.flow) {
    return linesAfter(text, keyEnd, `${indentOf(text, entry)}  `, nest(below, value));
  }
  const written = inline(nest(below, value), map.flow === true);
  const colonEnd = text.indexOf(':', keyEnd) + 1;
  if (start === end) return [colonEnd, colonEnd, ` ${written}`];
  const valueEnd = text.slice(0, end).trimEnd().length;
  // A comment between the key and a value on the next line stays.
  if (!text.slice(keyEnd, start).includes('\n')) return [colonEnd, valueEnd, ` ${written}`];
  const lineStart = text.lastIndexOf('\n', start) + 1;
  return [lineStart, valueEnd, `${indentOf(text, entry)}  ${written}`];
}

function append(text: string, map: YAMLMap.Parsed, addition: Dict): Splice {
  const last = map.items.at(-1);
  const end = last ? (last.value ?? last.key).range[1] : map.range[0] + 1;
  if (last && !map.flow) return linesAfter(text, end, indentOf(text, last), addition);
  return [end, end, (last ? ', ' : '') + inline(addition, true).slice(1, -1)];
}

/** Block-style lines for a map, after the line that ends at or holds `offset`. */
function linesAfter(text: string, offset: number, indent: string, addition: Value): Splice {
  const at = offset === 0 ? 0 : text.indexOf('\n', offset - 1) + 1 || text.length;
  const lead = at > 0 && text[at - 1] !== '\n' ? '\n' : '';
  return [at, at, lead + toYaml(addition, ONE_LINE).replace(/^(?=.)/gm, indent)];
}

function inline(value: Value, inFlow: boolean): string {
  const isBlockSafe = !inFlow && typeof value === 'string' && !value.includes('\n');
  if (isBlockSafe) return toYaml([value], ONE_LINE).slice('- '.length, -1);
  const written = toFlowYaml(value, ONE_LINE);
  // JSON is YAML too, and never takes a second line.
  return written.includes('\n') ? toJson(value, { unicode: true }) : written;
}

function indentOf(text: string, { key }: YamlPair): string {
  const [start] = key.range;
  return ' '.repeat(start - text.lastIndexOf('\n', start) - 1);
}

function nest(keys: readonly string[], value: Value): Value {
  return keys.reduceRight<Value>((inner, key) => new Map([[key, inner]]), value);
}
