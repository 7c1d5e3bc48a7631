import type { ComponentChildren, JSX } from 'preact';

export type Tone = 'waiting' | 'working' | 'complete' | 'failed';

/** Each has a sign too, for those who cannot tell the colours apart. */
export const SIGNS: Readonly<Record<Tone, string>> = {
  waiting: '○',
  working: '◐',
  complete: '✓',
  failed: '✕',
};

export function toneOf(status: string): Tone {
  if (status.endsWith('FAILED')) return 'failed';
  if (status.endsWith('IN_PROGRESS')) return 'working';
  return status ? 'complete' : 'waiting';
}

export function Status({ status }: { status: string }): JSX.Element {
  const tone = toneOf(status);
  return (
    <span class={`status ${tone}`}>
      {SIGNS[tone]} {status.toLowerCase().replaceAll('_', ' ') || 'not begun'}
    </span>
  );
}

export function Filter({ text, onChange }: { text: string; onChange(text: string): void }): JSX.Element {
  return (
    <input
      type="search"
      aria-label="Filter"
      placeholder="Filter"
      value={text}
      onInput={(event) => onChange(event.currentTarget.value)}
    />
  );
}

export function matches(filter: string, ...texts: string[]): boolean {
  return texts.some((text) => text.toLowerCase().includes(filter.toLowerCase()));
}

export function Table({
  heading,
  rows,
}: {
  heading: readonly string[];
  rows: readonly (readonly ComponentChildren[])[];
}): JSX.Element {
  if (rows.length === 0) return <p class="quiet">None.</p>;
  return (
    <table>
      <thead>
        <tr>
          {heading.map((title) => (
            <th key={title}>{title}</th>
          ))}
        </tr>
      </thead>
      <tbody>
        {rows.map((cells, row) => (
          <tr key={row}>
            {cells.map((cell, column) => (
              <td key={heading[column]}>{cell}</td>
            ))}
          </tr>
        ))}
      </tbody>
    </table>
  );
}

export function localTime(iso: string): string {
  return iso && new Date(iso).toLocaleString();
}
