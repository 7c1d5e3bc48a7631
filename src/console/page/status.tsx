import type { JSX } from 'preact';

/** The gravest first. Each has a sign too, for those who cannot tell the colours apart. */
export const SIGNS = {
  failed: '✕',
  undone: '↩',
  working: '◐',
  stopped: '■',
  waiting: '○',
  deleted: '−',
  complete: '✓',
} as const;

export type Tone = keyof typeof SIGNS;

export interface HasStatus {
  readonly status: string;
  readonly interrupted?: boolean;
}

export function toneOf({ status, interrupted }: HasStatus): Tone {
  if (status.endsWith('FAILED')) return interrupted ? 'stopped' : 'failed';
  if (status.endsWith('IN_PROGRESS')) return 'working';
  if (status === 'ROLLBACK_COMPLETE') return 'undone';
  if (status === 'DELETE_COMPLETE') return 'deleted';
  return status ? 'complete' : 'waiting';
}

export function statusWords(subject: HasStatus): string {
  const words = subject.status.toLowerCase().replaceAll('_', ' ');
  const tone = toneOf(subject);
  if (tone === 'undone') return 'rolled back';
  return tone === 'stopped' ? words.replace(/failed$/, 'stopped') : words || 'not begun';
}

export function Status({ of: subject }: { of: HasStatus }): JSX.Element {
  const tone = toneOf(subject);
  return (
    <span class={`status ${tone}`}>
      {SIGNS[tone]} {statusWords(subject)}
    </span>
  );
}

export function Sign({ tone }: { tone: Tone }): JSX.Element {
  return <span class={`sign ${tone}`}>{SIGNS[tone]}</span>;
}

/** How many there are of each tone that occurs, the gravest first. */
export function tallyOf(subjects: readonly HasStatus[]): [Tone, number][] {
  const totals = new Map((Object.keys(SIGNS) as Tone[]).map((tone) => [tone, 0]));
  for (const tone of subjects.map(toneOf)) totals.set(tone, (totals.get(tone) ?? 0) + 1);
  return [...totals].filter(([, total]) => total > 0);
}
