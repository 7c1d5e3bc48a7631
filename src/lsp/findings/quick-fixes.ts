import { distance } from 'fastest-levenshtein';
import { child, type Node, type Span, suggestionIn } from '../../document/index.ts';
import { placesIn, textAt } from '../text/places.ts';
import type { Edit } from '../text/ranges.ts';
import type { Finding } from './publisher.ts';

/** A name inside a longer text, such as a reference's path or the two halves of STACK/OUTPUT. */
const INNER_NAME = /[\w:.-]+/g;
/** The ways in which a message names a word. */
const NAMED = /"([^"]+)"|\{([^{}]+)\}|function (\S+),/g;
const MAX_UNNAMED_EDITS = 2;

/** The edit that takes a finding's hint, if the hint proposes another spelling. */
export function quickFix({ span, message, hint }: Finding, root: Node | undefined): Edit | undefined {
  const text = suggestionIn(hint);
  if (text === undefined) return undefined;
  const edits = (word: string): number => distance(word.toLowerCase(), text.toLowerCase());
  const nearest = (words: readonly string[]): string | undefined =>
    words.filter((word) => word !== text).toSorted((left, right) => edits(left) - edits(right))[0];

  const words = wordsAround(span, root);
  const named = Array.from(`${message} ${hint}`.matchAll(NAMED), (match) => match.slice(1).join(''));
  // A message may name a field by its whole path, or name nothing so as to keep a secret.
  const wrong = nearest([
    ...named.flatMap((name) => [name, name.slice(name.lastIndexOf('.') + 1)]),
    ...words.map(textAt).filter((word) => edits(word) <= MAX_UNNAMED_EDITS),
  ]);
  const found = words.find((word) => textAt(word) === wrong);
  return found && { span: found, text };
}

/** A finding may point at the wrong word, at a call that holds it, or at the other half of its entry. */
function wordsAround({ start, end }: Span, root: Node | undefined): Span[] {
  const places = placesIn(root);
  const entries = places.flatMap(({ span, isKey, text, nodes }) => {
    const value = isKey ? child(nodes.at(-1), text)?.span : undefined;
    return value && (span.start === start || value.start === start) ? [span, value] : [];
  });
  const stretches = [{ start, end }, ...entries];
  return places
    .filter(({ span }) => stretches.some((each) => span.start <= each.end && span.end >= each.start))
    .flatMap(({ span }) => [
      span,
      ...Array.from(textAt(span).matchAll(INNER_NAME), ({ 0: name, index }) =>
        span.source.span(span.start + index, span.start + index + name.length),
      ),
    ]);
}
