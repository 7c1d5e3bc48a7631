import type { JSX } from 'preact';
import { useState } from 'preact/hooks';
import type { Event, Plan, StackRow, Values } from '../wire.ts';
import { LIVE_MILLISECONDS, Shown, useAnswer } from './answers.tsx';
import { GraphView } from './graph.tsx';
import { Filter, localTime, matches, Status, Table } from './parts.tsx';
import { linkTo, type PageLocation, type ViewProps } from './place.ts';
import { TimelineView } from './timeline.tsx';

const VIEWS = {
  Graph: GraphView,
  Events: EventsView,
  Plan: PlanView,
  Timeline: TimelineView,
  Values: ValuesView,
};

export function StackPage({
  stack: { name, status, reason },
  place,
}: {
  stack: StackRow;
  place: PageLocation;
}): JSX.Element {
  // A stack that no run has begun on has nothing but a plan.
  const views = Object.entries(VIEWS).filter(([title]) => status || title === 'Plan');
  const [shown, View] = views.find(([title]) => title === place.view) ?? views[0] ?? [];
  return (
    <>
      <header>
        <h1>{name}</h1>
        <span role="status">
          <Status status={status} />
        </span>
      </header>
      {reason && <p class="errors">{reason}</p>}
      <nav class="views" aria-label="Views">
        {views.map(([view]) => (
          <a key={view} href={linkTo({ stack: name, view })} aria-current={view === shown}>
            {view}
          </a>
        ))}
      </nav>
      {View && <View stack={name} place={place} />}
    </>
  );
}

function EventsView({ stack }: ViewProps): JSX.Element {
  const [filter, setFilter] = useState('');
  const rowsOf = (events: Event[]): (JSX.Element | string)[][] =>
    events
      .filter(({ resource, status, reason }) => matches(filter, resource, status, reason))
      .map(({ time, resource, status, reason }) => [
        localTime(time),
        resource || 'The stack',
        <Status key="status" status={status} />,
        reason,
      ]);
  return (
    <>
      <Filter text={filter} onChange={setFilter} />
      <Shown answer={useAnswer<Event[]>('events', { stack }, LIVE_MILLISECONDS)}>
        {(events) => <Table heading={['Time', 'Resource', 'Status', 'Reason']} rows={rowsOf(events)} />}
      </Shown>
    </>
  );
}

function PlanView({ stack }: ViewProps): JSX.Element {
  const [filter, setFilter] = useState('');
  return (
    <Shown answer={useAnswer<Plan>('plan', { stack })}>
      {({ opening, changes, unchanged, warnings }) => (
        <>
          <div class="tools">
            <Filter text={filter} onChange={setFilter} />
            <span>
              {changes.length} to change, {unchanged} unchanged
            </span>
          </div>
          {opening.map((line) => (
            <p key={line}>
              <b>{line}</b>
            </p>
          ))}
          {warnings.map((warning) => (
            <p key={warning} class="warning">
              {warning}
            </p>
          ))}
          {changes
            .filter(({ resource, type, action }) => matches(filter, resource, type, action))
            .map((change) => (
              <Change key={`${change.action} ${change.resource}`} change={change} />
            ))}
        </>
      )}
    </Shown>
  );
}

function Change({
  change: { resource, type, action, remarks, properties },
}: {
  change: Plan['changes'][number];
}): JSX.Element {
  const rows = properties.map(({ name, before, after, note }) => [name, before, after, note]);
  return (
    <details class="change" open={action !== 'create'}>
      <summary>
        <span class={`status ${action}`}>{action}</span> <b>{resource}</b>{' '}
        <span class="quiet">{[type, ...remarks].join(' · ')}</span>
      </summary>
      {rows.length > 0 && <Table heading={['Property', 'Before', 'After', 'Effect']} rows={rows} />}
    </details>
  );
}

function ValuesView({ stack }: ViewProps): JSX.Element {
  return (
    <Shown answer={useAnswer<Values>('values', { stack })}>
      {({ outputs, parameters }) => (
        <>
          <Table heading={['Output', 'Value']} rows={outputs} />
          <Table heading={['Parameter', 'Value']} rows={parameters} />
        </>
      )}
    </Shown>
  );
}
