import { identical, type Source, toJson, toYaml } from '../../document/index.ts';
import {
  type Collection,
  dataOf,
  type Leaf,
  type Slot,
  type Tree,
  type TreeEntry,
  type Written,
} from './tree.ts';

export interface Style {
  readonly newline: string;
  /** The spaces for each level of indentation in new text. */
  readonly step: number;
  readonly isJson: boolean;
}

export interface Range {
  readonly start: number;
  readonly end: number;
}

/** Where a value is being printed. */
interface PrintPosition {
  /** The column of the value's key or dash. */
  readonly owner: number;
  readonly inFlow: boolean;
  readonly inList: boolean;
}

/** Prints a tree, copying from the source whatever has not changed. */
export class Printer {
  /** The ranges of the source that were copied and may hold comments. */
  readonly copied: Range[] = [];
  /** The source range of each printed entry. A displaced comment can be put above any of these. */
  readonly lines: Range[] = [];
  readonly #anchors = new Map<string, Tree>();
  /** Whether any block has been printed. Comments are put inside brackets only if none has. */
  #hasBlocks = false;

  /**
   * @param comments Comments to print above entries, by the entry's source offset. Each is removed once
   * printed.
   */
  constructor(
    private readonly source: Source,
    private readonly style: Style,
    private readonly comments: Map<number, string[]> = new Map(),
  ) {}

  document(root: Tree): string {
    const { written } = root;
    const body = this.#content(
      root,
      { owner: 0, inFlow: false, inList: false },
      written?.slots[0]?.owner ?? 0,
    );
    if (!written) return body + this.style.newline;
    return this.#copy(0, written.start, 0) + body + this.#copy(written.end, this.source.text.length, 0);
  }

  /** @param column The column of the tree's entries, if it is printed as a block. */
  #content(tree: Tree, place: PrintPosition, column: number): string {
    if (tree.kind === 'scalar') return this.#scalar(tree, place);
    return isBlock(tree, place) ? this.#block(tree, column) : this.#flow(tree, place);
  }

  #scalar({ value, written, isBare }: Leaf, { owner, inFlow }: PrintPosition): string {
    if (written && (written.inFlow || !inFlow) && written.end > written.start) {
      return this.#copy(written.start, written.end, owner - written.owner);
    }
    if (this.style.isJson) return toJson(value, { unicode: true });
    if (isBare) return String(value);
    const yaml = toYaml([value], { unicode: true, width: Number.POSITIVE_INFINITY }).slice('- '.length, -1);
    const needsQuotes = yaml.includes('\n') || (inFlow && yaml === value && /[,:?[\]{}]/.test(yaml));
    return needsQuotes ? JSON.stringify(value) : yaml;
  }

  #block({ kind, entries }: Collection, column: number): string {
    this.#hasBlocks = true;
    const place = { owner: column, inFlow: false, inList: kind === 'list' };
    const printed = entries.map((entry, index) => {
      const slot = slotIn(entry, place);
      if (index === 0) return this.#entry(entry, place, column);
      const lead =
        slot && !slot.isFirst ? this.#copy(slot.lead, slot.start, column - slot.owner) : this.#break(column);
      return lead + this.#entry(entry, place, column);
    });
    return printed.join('');
  }

  #flow(tree: Collection, outer: PrintPosition): string {
    const place = { owner: outer.owner, inFlow: true, inList: tree.kind === 'list' };
    const written = tree.isFlow ? tree.written : undefined;
    const shift = place.owner - (written?.owner ?? 0);
    const ownSlots = new Set(written?.slots);
    const separator = this.#separator(written, shift);
    const printed = tree.entries.map((entry, index) => {
      const { slot } = entry;
      const keepsLead = slot && ownSlots.has(slot) && slot.isFirst === (index === 0);
      const made = index === 0 ? separator : `,${separator || ' '}`;
      const lead = keepsLead ? this.#copy(slot.lead, slot.start, shift) : made;
      const column = this.#hasBlocks ? undefined : /[\r\n]( *)$/.exec(lead)?.[1]?.length;
      return lead + this.#entry(entry, place, column);
    });

    const [open, close] = tree.kind === 'list' ? '[]' : '{}';
    const body = printed.join('');
    if (written && this.source.text[written.start] === open) {
      return open + body + this.#copy(written.slots.at(-1)?.end ?? written.start + 1, written.end, shift);
    }
    const needsNoBraces = written && outer.inFlow && outer.inList && printed.length === 1;
    return needsNoBraces ? body : open + body + close;
  }

  /** The text before a new entry in brackets: a line break, if the first entry was on its own line. */
  #separator(written: Written | undefined, shift: number): string {
    const [first] = written?.slots ?? [];
    const indent = first && /[\r\n]([ \t]*)$/.exec(this.source.text.slice(first.lead, first.start))?.[1];
    return indent === undefined ? '' : this.#break(Math.max(0, shift)) + indent;
  }

  /** @param column The entry's column, if it starts a line. */
  #entry(entry: TreeEntry, place: PrintPosition, column: number | undefined): string {
    const slot = slotIn(entry, place);
    const shift = place.owner - (slot?.owner ?? 0);
    const above = column === undefined ? '' : this.#commentsAbove(entry, column);
    const head = this.#head(entry, place, slot);
    const value = this.#value(entry.value, place, slot);
    // YAML needs a space after the colon of a new key, which is unquoted.
    const space = entry.key && !entry.key.written && !this.style.isJson && /^\S/.test(value) ? ' ' : '';
    return above + head + space + value + (slot ? this.#copy(slot.valueEnd, slot.end, shift) : '');
  }

  #commentsAbove({ key, value, slot }: TreeEntry, column: number): string {
    const { start, end } = slot ?? { start: (key ?? value).span.start, end: value.span.end };
    this.lines.push({ start, end });
    const comments = this.comments.get(start) ?? [];
    this.comments.delete(start);
    return comments.map((comment) => comment + this.#break(column)).join('');
  }

  /** Prints the key and its colon, or the dash. */
  #head({ key }: TreeEntry, place: PrintPosition, slot: Slot | undefined): string {
    if (!slot) return key ? `${this.#scalar(key, place)}:` : place.inFlow ? '' : '-';
    const shift = place.owner - slot.owner;
    if (!key || key.written) return this.#copy(slot.start, slot.gap, shift);
    return this.#scalar(key, place) + this.#copy(slot.keyEnd, slot.gap, shift);
  }

  /** Prints all that follows the colon or dash. */
  #value(tree: Tree, place: PrintPosition, slot: Slot | undefined): string {
    const shift = place.owner - (slot?.owner ?? 0);
    const space = place.inFlow && place.inList ? '' : ' ';
    const { alias, anchor } = this.#sharing(tree);
    if (alias !== undefined) {
      const wasAlias = slot?.isAlias && slot.original.anchor === alias;
      return wasAlias ? this.#copy(slot.gap, slot.valueEnd, shift) : `${space}*${alias}`;
    }
    if (slot && keepsGap(slot, tree, anchor, place)) {
      const gap = this.#copy(slot.gap, slot.valueStart, shift);
      const isStillEmpty = slot.valueStart === slot.valueEnd;
      return isStillEmpty
        ? gap
        : gap + this.#content(tree, place, (tree.written?.slots[0]?.owner ?? 0) + shift);
    }

    const properties = [anchor && `&${anchor}`, tree.written?.tag]
      .filter(Boolean)
      .map((each) => `${each} `)
      .join('');
    if (!isBlock(tree, place)) return space + properties + this.#content(tree, place, 0);
    const column = place.owner + (place.inList ? '- '.length : this.style.step);
    const gap = place.inList && !properties ? ' ' : ` ${properties}`.trimEnd() + this.#break(column);
    return gap + this.#content(tree, place, column);
  }

  /**
   * Chooses an anchor for a tree's first use and an alias for a later one, unless conversion made the two
   * differ.
   */
  #sharing(tree: Tree): { alias?: string; anchor?: string } {
    const { anchor } = tree;
    if (anchor === undefined) return {};
    const defined = this.#anchors.get(anchor);
    if (defined) return identical(dataOf(defined), dataOf(tree)) ? { alias: anchor } : {};
    this.#anchors.set(anchor, tree);
    return { anchor };
  }

  /** Copies a range of the source, and moves each line that starts in it by `shift` columns. */
  #copy(start: number, end: number, shift: number): string {
    const { text } = this.source;
    const piece = text.slice(start, end);
    if (piece.includes('#')) this.copied.push({ start, end });
    if (shift === 0) return piece;
    return piece.replace(/([\r\n])( *)/g, (whole, lineBreak: string, indent: string, offset: number) => {
      const isEmpty = '\r\n'.includes(text.charAt(start + offset + 1));
      return isEmpty ? whole : lineBreak + ' '.repeat(Math.max(0, indent.length + shift));
    });
  }

  #break(column: number): string {
    return this.style.newline + ' '.repeat(column);
  }
}

function isBlock(tree: Tree, { inFlow }: Pick<PrintPosition, 'inFlow'>): boolean {
  return tree.kind !== 'scalar' && !tree.isFlow && !inFlow && tree.entries.length > 0;
}

/** An entry's source position, unless the entry has moved into or out of brackets and so cannot be copied. */
function slotIn({ slot }: TreeEntry, { inFlow }: PrintPosition): Slot | undefined {
  return slot?.inFlow === inFlow ? slot : undefined;
}

/** Whether the white space, comments, anchor and tag before the old value can be kept before the new one. */
function keepsGap(slot: Slot, tree: Tree, anchor: string | undefined, place: PrintPosition): boolean {
  const { original } = slot;
  if (slot.isAlias || anchor !== original.anchor || isBlock(tree, place) !== isBlock(original, place))
    return false;
  if (tree.written === original.written) return true;
  return (
    !isBlock(tree, place) && slot.valueEnd > slot.valueStart && tree.written?.tag === original.written?.tag
  );
}
