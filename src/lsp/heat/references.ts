import type { Span } from '../../document/index.ts';
import type { Occurrence } from '../language.ts';
import { distinctSpans, placesIn, spanId } from '../text/places.ts';
import type { Document, Workspace } from '../workspace/workspace.ts';
import { type Mention, Names } from './names.ts';

export function declarationsOf({ names }: Mention): Span[] {
  return distinctSpans(names.flatMap(({ declaredAt }) => declaredAt ?? []));
}

/** Heat's files near `path` that have a text in them. */
export function documentsWith(workspace: Workspace, path: string, text: string): Document[] {
  return workspace
    .filesAround(path)
    .filter((each) => workspace.files.source(each)?.text.includes(text))
    .filter((each) => !workspace.modelOf(each) && workspace.kindOf(each))
    .flatMap((each) => workspace.document(each) ?? []);
}

/**
 * Every place that names what a mention does. Parameters that share an entry of `parameter_defaults` count as
 * one, since renaming only some of them would leave the others without their value.
 */
export function occurrencesOf(workspace: Workspace, path: string, mention: Mention): Occurrence[] {
  const { label } = mention.names[0];
  const candidates = documentsWith(workspace, path, label).flatMap((document) => {
    const names = new Names(workspace, document.path);
    return placesIn(document.root)
      .filter(({ text }) => text.includes(label))
      .flatMap((place) => names.mentionsAt(place))
      .map((each) => ({ span: each.span, declarations: declarationsOf(each).map(spanId) }));
  });

  const declarations = new Set(declarationsOf(mention).map(spanId));
  const spans: Span[] = [];
  for (const declaration of declarations) {
    for (const candidate of candidates.filter((each) => each.declarations.includes(declaration))) {
      spans.push(candidate.span);
      for (const other of candidate.declarations) declarations.add(other);
    }
  }
  return distinctSpans(spans).map((span) => ({ span, isDeclaration: declarations.has(spanId(span)) }));
}
