import type { ComponentChildren, JSX } from 'preact';
import { useState } from 'preact/hooks';
import type { StackRow } from '../wire.ts';
import { amendPlace, type Place } from './place.ts';

const PAGE_LENGTH = 500;
const TIME_FORMAT = new Intl.DateTimeFormat(undefined, { dateStyle: 'short', timeStyle: 'medium' });

export interface ViewProps {
  readonly stack: StackRow;
  readonly place: Place;
}

export function Filter({ place, part = 'filter' }: { place: Place; part?: 'filter' | 'menu' }): JSX.Element {
  return (
    <input
      id={part}
      type="search"
      aria-label="Filter"
      placeholder="Filter"
      value={place[part] ?? ''}
      onInput={(event) => amendPlace({ [part]: event.currentTarget.value })}
    />
  );
}

/** The items in whose texts every word of the filter occurs. */
export function filtered<T>(
  items: readonly T[],
  filter: string | undefined,
  textsOf: (item: T) => readonly string[],
): readonly T[] {
  const words = filter?.toLowerCase().match(/\S+/g);
  if (!words) return items;
  return items.filter((item) => {
    const text = textsOf(item).join('\n').toLowerCase();
    return words.every((word) => text.includes(word));
  });
}

/** Draws the start of a long list, and says how much is left. */
export function Paged<T>({
  items,
  noun,
  atLeast = 0,
  children,
}: {
  items: readonly T[];
  noun: string;
  atLeast?: number;
  children(shown: readonly T[]): ComponentChildren;
}): JSX.Element {
  const [asked, setAsked] = useState(PAGE_LENGTH);
  const length = Math.max(asked, Math.ceil(atLeast / PAGE_LENGTH) * PAGE_LENGTH);
  if (items.length === 0) return <p class="quiet">No {noun}.</p>;
  const cut = items.length > length && (
    <p class="cut">
      The first {length.toLocaleString()} of {items.length.toLocaleString()} {noun} are shown. The filter
      searches them all.{' '}
      <button type="button" onClick={() => setAsked(length * 2)}>
        Show more
      </button>
    </p>
  );
  return (
    <>
      {cut}
      {children(items.slice(0, length))}
    </>
  );
}

export function Table({
  heading,
  rows,
}: {
  heading: readonly string[];
  rows: readonly (readonly ComponentChildren[])[];
}): JSX.Element {
  return (
    <table>
      <thead>
        <tr>
          {heading.map((title, column) => (
            <th key={column}>{title}</th>
          ))}
        </tr>
      </thead>
      <tbody>
        {rows.map((cells, row) => (
          <tr key={row}>
            {cells.map((cell, column) => (
              <td key={column}>{cell || undefined}</td>
            ))}
          </tr>
        ))}
      </tbody>
    </table>
  );
}

export function Facts({ facts }: { facts: readonly (readonly [string, ComponentChildren])[] }): JSX.Element {
  return (
    <dl>
      {facts.map(([name, value]) => (
        <div key={name}>
          <dt>{name}</dt>
          <dd>{value}</dd>
        </div>
      ))}
    </dl>
  );
}

export function localTime(iso: string): string {
  return iso && TIME_FORMAT.format(new Date(iso));
}
