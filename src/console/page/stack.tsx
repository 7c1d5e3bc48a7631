import type { JSX } from 'preact';
import type { Failure, StackRow } from '../wire.ts';
import { useAnswer } from './answers.tsx';
import { GraphView } from './graph/view.tsx';
import type { ViewProps } from './parts.tsx';
import { linkTo, linkToResource } from './place.ts';
import { Status, statusWords, toneOf } from './status.tsx';
import { EventsView } from './views/events.tsx';
import { HistoryView } from './views/history.tsx';
import { DriftView, PlanView, ValuesView } from './views/reports.tsx';
import { TimelineView } from './views/timeline.tsx';

const VIEWS = {
  Graph: GraphView,
  Events: EventsView,
  Plan: PlanView,
  Drift: DriftView,
  Timeline: TimelineView,
  History: HistoryView,
  Values: ValuesView,
};

const MOST_CAUSES = 5;

export function StackPage({ stack, place }: ViewProps): JSX.Element {
  // A stack that no run has begun on has nothing but a plan.
  const views = Object.entries(VIEWS).filter(([title]) => stack.status || title === 'Plan');
  const [shown, View] = views.find(([title]) => title === place.view) ?? views[0] ?? [];
  const isTroubled = toneOf(stack) === 'failed' || stack.status.startsWith('ROLLBACK');
  return (
    <>
      <header>
        <h1>{stack.name}</h1>
        <span role="status">
          <Status of={stack} />
        </span>
      </header>
      {isTroubled && <Failures stack={stack} />}
      <nav class="views" aria-label="Views">
        {views.map(([view]) => (
          <a
            key={view}
            id={`view-${view}`}
            href={linkTo({ stack: stack.name, view, menu: place.menu })}
            aria-current={view === shown}
          >
            {view}
          </a>
        ))}
      </nav>
      {View && <View stack={stack} place={place} />}
    </>
  );
}

/** Why the stack failed or was rolled back. A killed run has stored no failure, so the stack's own reason stands. */
function Failures({ stack }: { stack: StackRow }): JSX.Element {
  const { data = [] } = useAnswer<Failure[]>('failures', { stack: stack.name }, { version: stack.version });
  const isTold = !stack.reason || data.some(({ reason }) => reason === stack.reason);
  return (
    <>
      {data.map((failure) => (
        <FailedRun key={failure.run} stack={stack.name} failure={failure} />
      ))}
      {!isTold && <p class="errors">{stack.reason}</p>}
    </>
  );
}

function FailedRun({ stack, failure }: { stack: string; failure: Failure }): JSX.Element {
  const { run, reason, causes, interrupted } = failure;
  return (
    <section class="errors" aria-label={`Why run ${run} failed`}>
      <b>
        Run {run}: {statusWords({ status: failure.status })}.
      </b>{' '}
      {interrupted > 0 && <span class="quiet">It stopped the work on {interrupted} more.</span>}
      {causes.length === 0 && <div>{reason}</div>}
      {causes.slice(0, MOST_CAUSES).map((cause, index) => (
        <div key={index}>
          <a href={linkToResource(stack, cause.address)}>{cause.address}</a>: {cause.reason}
        </div>
      ))}
      {causes.length > MOST_CAUSES && (
        <a href={linkTo({ stack, view: 'Timeline', run: String(run), filter: 'failed' })}>
          All {causes.length} failures
        </a>
      )}
    </section>
  );
}
