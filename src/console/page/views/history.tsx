import type { ComponentChildren, JSX } from 'preact';
import type { Run, Section } from '../../wire.ts';
import { following, Shown, useAnswer } from '../answers.tsx';
import { Filter, filtered, localTime, Paged, Table, type ViewProps } from '../parts.tsx';
import { linkTo } from '../place.ts';
import { Status, statusWords } from '../status.tsx';
import { Sections } from './sections.tsx';

export function HistoryView({ stack, place }: ViewProps): JSX.Element {
  const answer = useAnswer<Run[]>('runs', { stack: stack.name }, following(stack));
  const runs = answer.data ?? [];
  const chosen = runs.findIndex(({ run }) => String(run) === place.run);
  const [later, earlier] = chosen < 0 ? [] : runs.slice(chosen);
  const rowOf = (run: Run): ComponentChildren[] => [
    `Run ${run.run}`,
    localTime(run.startedAt),
    <div key="status">
      <Status of={run} />
      <small>{run.reason}</small>
    </div>,
    [run.by, run.commit].filter(Boolean).join(', '),
    run.work,
    <span key="links" class="links">
      <a href={linkTo({ stack: stack.name, view: 'Timeline', run: String(run.run) })}>Timing</a>
      {run !== runs.at(-1) && <a href={linkTo({ ...place, run: String(run.run) })}>Changes</a>}
    </span>,
  ];
  return (
    <>
      <div class="tools">
        <Filter place={place} />
      </div>
      {later && earlier && <Difference stack={stack.name} before={earlier.run} run={later.run} />}
      <Shown answer={answer}>
        {() => (
          <Paged items={filtered(runs, place.filter, textsOf)} noun="runs">
            {(shown) => (
              <Table heading={['Run', 'Started', 'Status', 'By', 'Resources', '']} rows={shown.map(rowOf)} />
            )}
          </Paged>
        )}
      </Shown>
    </>
  );
}

function textsOf(run: Run): string[] {
  const { startedAt, status, reason, by, commit, work } = run;
  return [`Run ${run.run}`, localTime(startedAt), statusWords(run), status, reason, by, commit, work];
}

function Difference({ stack, before, run }: { stack: string; before: number; run: number }): JSX.Element {
  const answer = useAnswer<Section[]>('difference', { stack, before: String(before), run: String(run) });
  return (
    <section key={run} ref={reveal}>
      <h2>
        The inputs, from run {before} to run {run}
      </h2>
      <Shown answer={answer}>
        {(sections) =>
          sections.length > 0 ? <Sections sections={sections} /> : <p>Their files and values are the same.</p>
        }
      </Shown>
    </section>
  );
}

function reveal(element: Element | null): void {
  element?.scrollIntoView({ block: 'nearest' });
}
