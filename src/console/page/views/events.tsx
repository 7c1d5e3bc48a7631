import type { ComponentChildren, JSX } from 'preact';
import type { Event } from '../../wire.ts';
import { following, Shown, useAnswer } from '../answers.tsx';
import { Filter, filtered, localTime, Paged, Table, type ViewProps } from '../parts.tsx';
import { linkToResource } from '../place.ts';
import { Status, statusWords } from '../status.tsx';

const THE_STACK = 'The stack';
/** A signal adds an event outside any run. */
const IDLE_MILLISECONDS = 5000;

export function EventsView({ stack, place }: ViewProps): JSX.Element {
  const { every = IDLE_MILLISECONDS } = following(stack);
  const answer = useAnswer<Event[]>('events', { stack: stack.name }, { version: stack.version, every });
  const rowOf = (event: Event): ComponentChildren[] => [
    localTime(event.time),
    event.resource ? (
      <a key="resource" href={linkToResource(stack.name, event.resource)}>
        {event.resource}
      </a>
    ) : (
      THE_STACK
    ),
    <Status key="status" of={event} />,
    <span key="id" class="quiet">
      {event.id}
    </span>,
    event.reason,
  ];
  return (
    <>
      <div class="tools">
        <Filter place={place} />
      </div>
      <Shown answer={answer}>
        {(events) => (
          <Paged items={filtered(events, place.filter, textsOf)} noun="events">
            {(shown) => (
              <Table heading={['Time', 'Resource', 'Status', 'Id', 'Reason']} rows={shown.map(rowOf)} />
            )}
          </Paged>
        )}
      </Shown>
    </>
  );
}

function textsOf(event: Event): string[] {
  const { time, resource, status, id, reason } = event;
  return [localTime(time), resource || THE_STACK, statusWords(event), status, id, reason];
}
