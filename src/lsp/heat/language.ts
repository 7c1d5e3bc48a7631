import type { Span } from '../../document/index.ts';
import type { Completion, Language, Subject } from '../language.ts';
import { cursorAt, keyEnding } from '../text/cursor.ts';
import { code, paragraphs, plain } from '../text/markdown.ts';
import { type Place, placeAt, touches } from '../text/places.ts';
import type { Document, Workspace } from '../workspace/workspace.ts';
import type { Name } from './name.ts';
import { Names } from './names.ts';
import { declarationsOf, occurrencesOf } from './references.ts';
import { rename } from './rename.ts';
import { entriesOf } from './template-view.ts';

/** A template, an environment or a `hearth.yaml`. */
export class HeatLanguage implements Language {
  readonly outlineDepth = 2;
  readonly #names: Names;

  constructor(
    private readonly workspace: Workspace,
    private readonly document: Document,
  ) {
    this.#names = new Names(workspace, document.path);
  }

  complete(offset: number): Completion[] {
    const { word, places } = cursorAt(this.document.source, offset);
    const completions = places.flatMap((place) => {
      const written = entriesOf(place.isKey ? place.nodes.at(-1) : undefined);
      return this.#names
        .at(place)
        .filter(({ label, isHidden }) => !isHidden && !written.has(label))
        .map((name) => completionOf(name, place, word));
    });
    return [...new Map(completions.map((each) => [each.label, each])).values()];
  }

  subjectAt(offset: number): Subject | undefined {
    const { workspace } = this;
    const { path, root } = this.document;
    const place = placeAt(root, offset);
    const mention = place && this.#names.mentionsAt(place).find(({ span }) => touches(span, offset));
    if (!mention) return undefined;
    const [{ label, detail, doc, declares }] = mention.names;
    return {
      span: mention.span,
      describe: () =>
        detail || doc ? paragraphs(code(label) + (detail ? `: ${plain(detail)}` : ''), doc?.()) : undefined,
      definitions: () => declarationsOf(mention),
      occurrences: () => occurrencesOf(workspace, path, mention),
      rename: declares && ((name) => rename(workspace, path, mention, declares, name)),
    };
  }
}

function completionOf(name: Name, { isKey }: Place, word: Span): Completion {
  const { prefix = '', kind, detail, isDeprecated } = name;
  const label = prefix + name.label;
  const edit = { span: word, text: isKey ? label + keyEnding(word) : label };
  return { label, kind, edit, detail, doc: name.doc?.(), isDeprecated };
}
