import {
  type AliasEvent,
  CHOMPING_MODE,
  EVENT_ID,
  type Event,
  getScalarValue,
  type MappingEvent,
  SCALAR_STYLE,
  type ScalarEvent,
  type SequenceEvent,
} from 'js-yaml';
import { type Diagnostics, fail } from '../diagnostic.ts';
import { addEntry } from '../entries.ts';
import { MAX_ALIAS_EXPANSION, MAX_DEPTH } from '../limits.ts';
import { type Entry, type MapNode, type Node, type ScalarNode, toNode } from '../node.ts';
import { keyText } from '../print.ts';
import type { Source, Span } from '../source.ts';
import { heldKey, Opaque, type Scalar } from '../value.ts';
import { type EventStream, readEvents } from './events.ts';
import { implicitTag, readBoolean, readFloat, readInteger } from './scalars.ts';

export interface YamlOptions {
  /** Receives a warning for each duplicate key. */
  readonly warnings?: Diagnostics | undefined;
  /** Turn keys into strings. Heat sees them so, because its client sends every document as JSON. */
  readonly textKeys?: boolean;
  /** Converts an unquoted scalar with no tag, for a reader with other rules than YAML 1.1's. */
  readonly plainScalar?: (text: string) => Scalar;
  /** Converts a date. By default it stays a string. */
  readonly timestamp?: (text: string) => Scalar | Opaque | undefined;
  /** Converts `!!binary` data. By default it is read as UTF-8 text. */
  readonly binary?: (bytes: Buffer) => Opaque;
}

/**
 * One YAML 1.1 document, as PyYAML's safe loader reads it. An empty one is null.
 * Any line of a text that cannot be parsed may hold a password, so errors quote none of it and are `concealed`.
 */
export function parseYaml(source: Source, options: YamlOptions = {}): Node {
  return new Composer(readEvents(source), options).document();
}

/** A node costs about as much memory as this many characters. */
const NODE_WEIGHT = 16;

const KNOWN_TAGS = new Set(
  'null bool int float str timestamp binary seq omap pairs map set merge value'.split(' '),
);

type NodeEvent = ScalarEvent | SequenceEvent | MappingEvent;

interface Anchor {
  readonly node: Node;
  /** The anchored value's size (its nodes and characters) and its depth, with the aliases inside it expanded. */
  readonly weight: number;
  readonly height: number;
}

/** Builds nodes from the parser's events. */
class Composer {
  /** An anchor is `undefined` while its own value is still being read. */
  readonly #anchors = new Map<string, Anchor | undefined>();
  #next = 0;
  #lastEnd = 0;
  #weight = 0;
  #aliasWeight = 0;
  #deepest = 0;

  constructor(
    private readonly stream: EventStream,
    private readonly options: YamlOptions,
  ) {}

  document(): Node {
    if (!this.#take()) return toNode(null, this.stream.span(0, 0));
    const root = this.#node(0);
    this.#take();
    if (this.#take()) {
      const marker = this.stream.text.indexOf('---', this.#lastEnd);
      this.#refuse('The file holds more than one YAML document.', this.#spanAt(marker), 'Remove this "---".');
    }
    return root;
  }

  #take(): Event | undefined {
    return this.stream.events[this.#next++];
  }

  #atEnd(): boolean {
    const ended = this.stream.events[this.#next]?.type === EVENT_ID.POP;
    if (ended) this.#next++;
    return ended;
  }

  #node(depth: number): Node {
    const event = this.#take() as NodeEvent | AliasEvent;
    if (event.type === EVENT_ID.ALIAS) return this.#alias(event, depth);
    if (event.anchorStart < 0) return this.#content(event, depth);

    const name = this.stream.text.slice(event.anchorStart, event.anchorEnd);
    if (this.#anchors.has(name)) {
      this.#refuse('This anchor is defined twice.', this.stream.span(event.anchorStart, event.anchorEnd));
    }
    this.#anchors.set(name, undefined);
    const [weightBefore, deepestBefore] = [this.#weight, this.#deepest];
    this.#deepest = depth;
    const node = this.#content(event, depth);
    this.#anchors.set(name, { node, weight: this.#weight - weightBefore, height: this.#deepest - depth });
    this.#deepest = Math.max(this.#deepest, deepestBefore);
    return node;
  }

  #alias(event: AliasEvent, depth: number): Node {
    const name = this.stream.text.slice(event.anchorStart, event.anchorEnd);
    const span = this.stream.span(event.anchorStart - 1, event.anchorEnd);
    const anchor = this.#anchors.get(name);
    if (!anchor) {
      const why = this.#anchors.has(name) ? 'is inside its own anchor' : 'has no anchor before it';
      this.#refuse(`This alias ${why}.`, span, 'Quote a string that starts with "*".');
    }
    this.#lastEnd = event.anchorEnd;
    this.#weight += anchor.weight;
    this.#aliasWeight += anchor.weight;
    this.#deepest = Math.max(this.#deepest, depth + anchor.height);
    if (this.#aliasWeight > MAX_ALIAS_EXPANSION) {
      fail('too-large', 'Aliases expand this document past the limit on its size.', {
        span,
        concealed: true,
      });
    }
    if (this.#deepest > MAX_DEPTH) {
      fail('too-deep', `Aliases nest values more than ${MAX_DEPTH} levels deep.`, { span, concealed: true });
    }
    return anchor.node;
  }

  #content(event: NodeEvent, depth: number): Node {
    this.#weight += NODE_WEIGHT;
    this.#deepest = Math.max(this.#deepest, depth);
    const tag = this.#tag(event);
    if (event.type === EVENT_ID.SCALAR) return this.#scalar(event, tag);
    this.#lastEnd = event.start;
    return event.type === EVENT_ID.SEQUENCE ? this.#list(event, tag, depth) : this.#map(event, tag, depth);
  }

  #tag({ tagStart, tagEnd }: NodeEvent): string | undefined {
    if (tagStart < 0) return undefined;
    const written = this.stream.text.slice(tagStart, tagEnd);
    return written === '!' ? undefined : written.replace(/^!!(\w+)$|^!<tag:yaml\.org,2002:(\w+)>$/, '$1$2');
  }

  #scalar(event: ScalarEvent, explicitTag: string | undefined): ScalarNode {
    const span = event.valueStart < 0 ? this.#spanAt(-1) : this.stream.span(event.valueStart, event.valueEnd);
    this.#lastEnd = Math.max(this.#lastEnd, event.valueEnd);
    const text = this.#scalarText(event);
    this.#weight += text.length;

    const isPlain = event.style === SCALAR_STYLE.PLAIN;
    if (isPlain && !explicitTag && this.options.plainScalar) {
      const value = this.options.plainScalar(text);
      return value === text
        ? { kind: 'scalar', span, value }
        : { kind: 'scalar', span, value, spelling: text };
    }
    const tag = explicitTag ?? (isPlain ? implicitTag(text) : 'str');
    if (tag === 'str') return { kind: 'scalar', span, value: text };
    const value = this.#typedScalar(tag, text);
    if (value === undefined) this.#refuseTag(tag, span);
    return explicitTag ? { kind: 'scalar', span, value } : { kind: 'scalar', span, value, spelling: text };
  }

  #scalarText(event: ScalarEvent): string {
    const { text } = this.stream;
    const value = getScalarValue(text, event);
    const isBlock = event.style === SCALAR_STYLE.LITERAL_BLOCK || event.style === SCALAR_STYLE.FOLDED_BLOCK;
    if (!isBlock || event.valueEnd < text.length || event.chomping === CHOMPING_MODE.STRIP) return value;

    // js-yaml ends the file's last line even if the file does not. PyYAML adds nothing.
    const lastLine = text.slice(Math.max(text.lastIndexOf('\n'), text.lastIndexOf('\r')) + 1);
    const counts = lastLine.length > event.indent || event.chomping === CHOMPING_MODE.KEEP;
    return lastLine !== '' && counts ? value.replace(/\n$/, '') : value;
  }

  #typedScalar(tag: string, text: string): Scalar | Opaque | undefined {
    switch (tag) {
      case 'null':
        return null;
      case 'bool':
        return readBoolean(text);
      case 'int':
        return readInteger(text);
      case 'float':
        return readFloat(text);
      case 'timestamp':
        return this.options.timestamp ? this.options.timestamp(text) : text;
      case 'binary':
        return (this.options.binary ?? String)(Buffer.from(text, 'base64'));
      default:
        return undefined;
    }
  }

  #list(event: SequenceEvent, tag: string | undefined, depth: number): Node {
    const items: Node[] = [];
    while (!this.#atEnd()) items.push(this.#node(depth + 1));
    const span = this.stream.span(event.start, this.#lastEnd);
    if (tag === undefined || tag === 'seq') return { kind: 'list', span, items };
    if (tag !== 'omap' && tag !== 'pairs') this.#refuseTag(tag, span);

    const pairs = items.map((item): Node => {
      const [pair, ...others] = item.kind === 'map' ? item.entries : [];
      if (!pair || others.length > 0) this.#refuse(`Each item of a !!${tag} must have one key.`, item.span);
      return { kind: 'list', span: item.span, items: [toNode(pair[0], pair[1].keySpan), pair[1].value] };
    });
    return { kind: 'list', span, items: pairs };
  }

  #map(event: MappingEvent, tag: string | undefined, depth: number): Node {
    let entries = new Map<Scalar, Entry>();
    const merged: MapNode[] = [];
    while (!this.#atEnd()) {
      if (this.#takeSpecialKey('<<')) {
        merged.push(...this.#mergeSources(this.#node(depth)));
        continue;
      }
      const key = this.#takeSpecialKey('=') ?? this.#node(depth + 1);
      addEntry(
        entries,
        this.#key(key),
        { keySpan: key.span, value: this.#node(depth + 1) },
        this.options.warnings,
      );
    }
    if (merged.length > 0) entries = mergeEntries([...merged.map((node) => node.entries), entries]);
    if (this.options.textKeys) entries = withTextKeys(entries);

    const span = this.stream.span(event.start, this.#lastEnd);
    if (tag === undefined || tag === 'map') return { kind: 'map', span, entries };
    if (tag !== 'set') this.#refuseTag(tag, span);
    return { kind: 'list', span, items: [...entries].map(([key, { keySpan }]) => toNode(key, keySpan)) };
  }

  /** `<<` and `=` may stand unquoted only as keys. */
  #takeSpecialKey(spelling: string): Node | undefined {
    const event = this.stream.events[this.#next];
    if (event?.type !== EVENT_ID.SCALAR || event.valueEnd - event.valueStart !== spelling.length)
      return undefined;
    if (event.style !== SCALAR_STYLE.PLAIN || event.tagStart >= 0) return undefined;
    if (!this.stream.text.startsWith(spelling, event.valueStart)) return undefined;
    this.#next++;
    return toNode(spelling, this.stream.span(event.valueStart, event.valueEnd));
  }

  #key(node: Node): Scalar {
    if (node.kind !== 'scalar') {
      this.#refuse('A key cannot be a list or a map.', node.span, 'Quote a value that starts with "{{".');
    }
    if (typeof node.value === 'string' && /^[\xa0\u3000]/.test(node.value)) {
      this.options.warnings?.warn('odd-indentation', 'This key starts with a non-breaking or wide space.', {
        span: node.span,
        hint: 'YAML takes it for part of the name, not for indentation. Use ordinary spaces.',
        concealed: true,
      });
    }
    if (node.spelling === '') {
      this.#refuse(
        'A key is missing before this colon.',
        this.#spanAt(this.stream.text.indexOf(':', this.#lastEnd)),
      );
    }
    return node.value instanceof Opaque ? node.value.text : node.value;
  }

  /** The maps that a `<<` key merges, in order of rising priority. */
  #mergeSources(node: Node): MapNode[] {
    return (node.kind === 'list' ? node.items.toReversed() : [node]).map((item) =>
      item.kind === 'map' ? item : this.#refuse('"<<" merges a map or a list of maps.', item.span),
    );
  }

  /** An empty value has no offset of its own, so it points just after what came before. */
  #spanAt(offset: number): Span {
    const at = offset < 0 ? this.#lastEnd : offset;
    return this.stream.span(at, at);
  }

  #refuseTag(tag: string, span: Span): never {
    if (!KNOWN_TAGS.has(tag)) {
      this.#refuse(
        'This starts with a tag, which is not supported.',
        span,
        'Quote a string that starts with "!".',
      );
    }
    return this.#refuse(`This cannot be read as YAML's "${tag}" type.`, span, 'Quote it if it is a string.');
  }

  #refuse(message: string, span: Span, hint?: string): never {
    return fail('yaml-syntax', message, { span, hint, concealed: true });
  }
}

function mergeEntries(layers: readonly ReadonlyMap<Scalar, Entry>[]): Map<Scalar, Entry> {
  const entries = new Map<Scalar, Entry>();
  for (const layer of layers) {
    for (const [key, entry] of layer) entries.set(heldKey(entries, key), entry);
  }
  return entries;
}

function withTextKeys(entries: Map<Scalar, Entry>): Map<Scalar, Entry> {
  for (const key of entries.keys()) {
    if (typeof key !== 'string') return new Map([...entries].map(([each, entry]) => [keyText(each), entry]));
  }
  return entries;
}
