import { CompletionItemKind } from 'vscode-languageserver';
import { displayName, Failure, Source, type Span } from '../../document/index.ts';
import { fileAt, type Inventory, sectionsOf } from '../../inventory/index.ts';
import type { Completion, Language, Renaming, Subject } from '../language.ts';
import { cursorAt, keyEnding, lineAround, MARK } from '../text/cursor.ts';
import { code, plain } from '../text/markdown.ts';
import { type Place, placeAt, touches } from '../text/places.ts';
import { checkNewName, checkParses, refuseRename, replacements } from '../text/rename.ts';
import { parseLeniently } from '../text/repair.ts';
import type { Files } from '../workspace/files.ts';
import { NodeView } from './node-view.ts';
import { classOccurrences, keyOccurrences, parameterKeys, sourcesWith } from './occurrences.ts';
import { referencesIn } from './references.ts';

/** A class or a node of a reclass model. */
export class ModelLanguage implements Language {
  readonly outlineDepth = 4;

  /** @param heir The node that the file's values are shown on. */
  constructor(
    private readonly inventory: Inventory,
    private readonly files: Files,
    private readonly source: Source,
    private readonly heir: string | undefined,
  ) {}

  complete(offset: number): Completion[] {
    const { source } = this;
    const [before, after] = lineAround(source, offset);
    const reference = referencesIn(source.span(offset - before.length, offset), this.inventory.settings).at(
      -1,
    );
    const typed = reference?.spans.at(-1);
    if (reference && typed && !reference.isClosed) {
      const span = { ...typed, end: offset + after.search(/[^\w.-]|$/) };
      return offer(
        this.#node()?.keysUnder(reference.keys.slice(0, -1)) ?? [],
        CompletionItemKind.Variable,
        span,
      );
    }
    const { word, places } = cursorAt(source, offset);
    return places.flatMap((place) => this.#completeAt(place, word));
  }

  subjectAt(offset: number): Subject | undefined {
    const { settings } = this.inventory;
    const place = placeAt(parseLeniently(this.source), offset);
    if (!place) return undefined;
    const own = parameterKeys(place, settings);
    if (own) return this.#key(own, { ...place.span, start: place.span.end - (own.at(-1)?.length ?? 0) });
    for (const { keys, spans } of referencesIn(place.span, settings)) {
      const index = spans.findIndex((span) => span.end > span.start && touches(span, offset));
      if (spans[index]) return this.#key(keys.slice(0, index + 1), spans[index]);
    }
    return place.keys[0] === 'classes' ? this.#class(place) : undefined;
  }

  #completeAt(place: Place, word: Span): Completion[] {
    const { keys, isKey, nodes } = place;
    const { classes } = this.inventory.model.storage;
    if (!isKey)
      return keys[0] === 'classes' && keys.length === 2
        ? offer([...classes.keys()], CompletionItemKind.Class, word)
        : [];
    const path = parameterKeys({ ...place, text: MARK }, this.inventory.settings);
    const known =
      keys.length === 0
        ? sectionsOf(this.inventory.settings)
        : ((path && this.#node()?.keysUnder(path.slice(0, -1))) ?? []);
    const holder = nodes.at(-1);
    const fresh = known.filter((key) => holder?.kind !== 'map' || !holder.entries.has(key));
    return offer(fresh, CompletionItemKind.Property, word, keyEnding(word));
  }

  #key(keys: readonly string[], span: Span): Subject {
    const occurrences = (): ReturnType<Subject['occurrences']> =>
      keyOccurrences(this.inventory, this.files, keys);
    return {
      span,
      describe: () => this.#node()?.describe(keys),
      definitions: () => {
        const winners = this.#node()?.winners(keys) ?? [];
        if (winners.length > 0) return winners.map((setting) => setting.span);
        return occurrences().flatMap((each) => (each.isDeclaration ? each.span : []));
      },
      occurrences,
      rename: async (name) => this.#rename(keys, name),
    };
  }

  #rename(keys: readonly string[], name: string): Renaming {
    const { inventory, files } = this;
    const old = keys.at(-1) ?? '';
    if (name === old) return { edits: [] };
    checkNewName(name);
    sourcesWith(inventory, files, old).forEach(checkParses);
    const rival = keyOccurrences(inventory, files, keys.with(-1, name)).find((each) => each.isDeclaration);
    if (rival) refuseRename(`${displayName(rival.span.source.name)} sets "${name}" already.`);
    const occurrences = keyOccurrences(inventory, files, keys);
    if (!occurrences.some((each) => each.isDeclaration)) refuseRename(`No file sets "${old}" by that name.`);
    return { edits: replacements(occurrences, old, name) };
  }

  #class({ span, text }: Place): Subject | undefined {
    const { inventory } = this;
    const own = fileAt(inventory, this.source.name);
    const definition = own && inventory.model.attempt(own);
    // The definition has the whole of a relative name.
    const mentions = !definition || definition instanceof Failure ? [] : definition.mentions;
    const name = mentions.find((each) => each.span.start === span.start)?.name ?? text;
    const file = inventory.model.storage.classes.get(name);
    return (
      file && {
        span,
        describe: () => `${code(name)}: ${plain(displayName(file.path))}`,
        definitions: () => [new Source(file.path, '').span(0)],
        occurrences: () => classOccurrences(inventory, name),
      }
    );
  }

  #node(): NodeView | undefined {
    return NodeView.of(this.inventory, this.source, this.heir);
  }
}

function offer(
  labels: readonly string[],
  kind: CompletionItemKind,
  span: Span,
  ending: string = '',
): Completion[] {
  return labels.map((label) => ({ label, kind, edit: { span, text: label + ending } }));
}
