import { type Key, type Span, spell } from '../../document/index.ts';
import type { Change } from '../diff/changes.ts';
import { writtenValue } from '../explain/written.ts';
import type { Inventory } from '../inventory.ts';
import type { Step } from '../model/ancestry.ts';
import type { Definition } from '../model/definition.ts';
import { keysOf } from '../secrets/written.ts';
import { type Item, itemsAt } from '../tree/items.ts';
import { Side } from './side.ts';

/** The edit that a change comes from. */
export interface Cause {
  readonly action: 'sets' | 'no longer sets' | 'now inherits' | 'no longer inherits' | 'reorders';
  /** The class or node whose file does so. */
  readonly owner: string;
  /** The key or the class that it does so to. */
  readonly subject: string;
  /** In the earlier side, for what is no longer there. */
  readonly span: Span;
}

export interface PlacedCause extends Cause {
  /** The nearest place that the later side has, unless it lacks the whole file. */
  readonly nearest: Span | undefined;
}

/** Finds why one node's values change. */
export class CauseFinder {
  readonly #before: Side;
  readonly #after: Side;
  readonly #byKey = new Map<string, Cause[]>();

  constructor(before: Inventory, after: Inventory, name: string) {
    this.#before = new Side(before, name, false);
    this.#after = new Side(after, name, true);
  }

  /** None is found for a change that comes from the settings, or from another node's exports. */
  causesOf({ section, key, keysBefore, keysAfter, after }: Change): Cause[] {
    switch (section) {
      case 'classes':
        return this.#ofClass(key, after === undefined ? this.#before : this.#after);
      case 'applications':
        return key === '' ? this.#ofApplicationOrder() : this.#ofApplication(key);
      case 'environment':
        return [
          {
            action: 'sets',
            owner: this.#after.lineage.node.name,
            subject: 'environment',
            span: this.#after.lineage.node.span,
          },
        ];
      default:
        return this.#ofValue(keysBefore, keysAfter, section);
    }
  }

  #opposite(side: Side): Side {
    return side.isAfter ? this.#before : this.#after;
  }

  /** The outermost mention on the way to a class that only `side` has. */
  #ofClass(name: string, side: Side): Cause[] {
    const { entries } = this.#opposite(side);
    const entry =
      side.entries.get(name) ?? [...side.entries.values()].find(({ mention }) => mention.name === name);
    if (!entry) return [];
    const step = side.entries.get(entry.through.find((each) => !entries.has(each)) ?? entry.name) as Step;
    const cause = this.#causeAt(step, side.isAfter ? 'now inherits' : 'no longer inherits');
    // A name with a reference in it leads elsewhere once the value changes, though its line is the same.
    const values = side.targetsOf(step.mention.item).flatMap((keys) => this.#ofReferred(keys));
    return values.length > 0 ? values : [cause];
  }

  #ofApplication(name: string): Cause[] {
    const entriesIn = (file: Definition | undefined): string =>
      (file?.applications ?? []).filter((each) => each === name || each === `~${name}`).join();
    return this.#onEitherSide((side, other) =>
      [...side.lineage.order, side.lineage.node].flatMap((file) => {
        const counterpart = other.counterpartOf(file, side);
        if (entriesIn(file) === '' || entriesIn(file) === entriesIn(counterpart)) return [];
        if (!counterpart) return this.#ofClass(file.name, side);
        const span =
          file.applicationSpans[file.applications.findIndex((each) => each.replace(/^~/, '') === name)];
        return [
          {
            action: side.isAfter ? 'sets' : 'no longer sets',
            owner: file.name,
            subject: 'applications',
            span: span ?? file.span,
          },
        ];
      }),
    );
  }

  #ofApplicationOrder(): Cause[] {
    const { order, node } = this.#after.lineage;
    const edits = [...order, node].flatMap((file): Cause[] => {
      const old = this.#before.counterpartOf(file, this.#after)?.applications;
      const span = file.applicationSpans.find((_, index) => old && old[index] !== file.applications[index]);
      return span ? [{ action: 'reorders', owner: file.name, subject: 'applications', span }] : [];
    });
    return edits.length > 0 ? edits : this.#ofOrder();
  }

  #ofValue(
    keysBefore: readonly Key[],
    keysAfter: readonly Key[],
    section: 'parameters' | 'exports',
  ): Cause[] {
    const [old, now] = [
      this.#before.sourcesOf(keysBefore, section),
      this.#after.sourcesOf(keysAfter, section),
    ];
    const edits = this.#onEitherSide((side, other) => {
      const [own, others] = side.isAfter ? [now, old] : [old, now];
      const known = new Set(others.map((item) => signatureOf(item, other)));
      return own
        .filter((item) => !known.has(signatureOf(item, side)))
        .flatMap((item) => this.#ofItem(item, side));
    });
    if (edits.length > 0) return edits;

    const isReordered =
      old.map((item) => signatureOf(item, this.#before)).join() !==
      now.map((item) => signatureOf(item, this.#after)).join();
    // A reference to a whole map is followed only if no value inside the map explains the change.
    for (const item of now.toReversed()) {
      const referred = this.#after.targetsOf(item).flatMap((keys) => this.#ofReferred(keys));
      if (referred.length > 0) return referred;
    }
    return isReordered ? this.#ofOrder() : [];
  }

  #ofReferred(keys: readonly string[]): Cause[] {
    const path = keys.join('\0');
    if (!this.#byKey.has(path)) {
      // References that are overridden can lead round in a circle.
      this.#byKey.set(path, []);
      if (this.#before.spellingAt(keys) !== this.#after.spellingAt(keys))
        this.#byKey.set(path, this.#ofValue(keys, keys, 'parameters'));
    }
    return this.#byKey.get(path) ?? [];
  }

  /** An item that counts on one side only is a cause if its class is new there, or its file was edited. */
  #ofItem(item: Item, side: Side): Cause[] {
    const owner = side.ownerOf(item);
    if (!owner) return [];
    const counterpart = this.#opposite(side).counterpartOf(owner, side);
    if (!counterpart) return this.#ofClass(owner.name, side);
    if (counterpart.span.source.text === owner.span.source.text) return [];
    const keys = keysOf(item, side.evaluation.context.settings);
    const written = spell(writtenValue(item));
    const isKept = itemsAt(counterpart.parameters, keys).some(
      (each) => each.path === item.path && spell(writtenValue(each)) === written,
    );
    if (isKept) return [];
    return [
      {
        action: side.isAfter ? 'sets' : 'no longer sets',
        owner: owner.name,
        subject: item.path,
        span: item.span,
      },
    ];
  }

  /** The first mention at which the classes that both sides have are reached in another order. */
  #ofOrder(): Cause[] {
    const shared = (side: Side): Step[] =>
      [...side.entries.values()].filter(({ name }) => this.#opposite(side).entries.has(name));
    const old = shared(this.#before);
    const step = shared(this.#after).find(({ name }, index) => name !== old[index]?.name);
    if (!step) return [];
    const newcomer = step.through.find((name) => !this.#before.entries.has(name));
    return newcomer ? this.#ofClass(newcomer, this.#after) : [this.#causeAt(step, 'reorders')];
  }

  #causeAt({ name, through, mention }: Step, action: Cause['action']): Cause {
    return {
      action,
      owner: through.at(-1) ?? this.#after.lineage.node.name,
      subject: name,
      span: mention.span,
    };
  }

  /** What the later side has explains a change better than what the earlier one had. */
  #onEitherSide(find: (side: Side, other: Side) => Cause[]): Cause[] {
    const causes = find(this.#after, this.#before);
    return causes.length > 0 ? causes : find(this.#before, this.#after);
  }
}

function signatureOf(item: Item, side: Side): string {
  return `${side.ownerOf(item)?.name} ${spell(writtenValue(item))}`;
}
