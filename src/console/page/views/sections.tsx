import type { JSX } from 'preact';
import type { Line, Section } from '../../wire.ts';
import { filtered, Paged } from '../parts.tsx';

/** Text as the command line prints it, in the same colours. */
export function Sections({
  sections,
  filter,
}: {
  sections: readonly Section[];
  filter?: string | undefined;
}): JSX.Element | null {
  if (sections.length === 0) return null;
  const found = filtered(sections, filter, (lines) =>
    lines.flatMap(({ phrases }) => phrases.map(({ text }) => text)),
  );
  return (
    <Paged items={found} noun="entries">
      {(shown) => (
        <div class="printed">
          {shown.map((lines, index) => (
            <section key={index}>{lines.map(printedLine)}</section>
          ))}
        </div>
      )}
    </Paged>
  );
}

function printedLine({ depth, phrases }: Line, index: number): JSX.Element {
  return (
    <div key={index} style={{ paddingLeft: `${2 * depth}ch` }}>
      {phrases.map(({ text, tone }, position) => (
        <span key={position} class={tone}>
          {position > 0 ? ` ${text}` : text}
        </span>
      ))}
    </div>
  );
}
