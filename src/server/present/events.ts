import type { StackView } from '../../operations/index.ts';
import type { StackName } from '../../state/index.ts';
import { STACK_TYPE, type StatusReport, statusText } from '../../state/index.ts';
import type { PlacedEvent } from '../../store/index.ts';
import { hookReason, resourceReason, restrictionReason, stackReason } from '../protocol.ts';
import type { Call } from '../route.ts';
import { heatTime, type Link, resourceUrl, stackUrl } from './links.ts';

/**
 * An event as Heat shows it. What happens to a nested stack gives two: one of the resource that owns it, and
 * one of the stack.
 */
export interface HeatEvent extends StatusReport {
  readonly id: string;
  readonly time: number;
  readonly stack: StackName;
  /** The resource's name, or the stack's own if the event is about the stack. */
  readonly name: string;
  readonly type: string;
  readonly physicalId: string | undefined;
}

export interface EventRange {
  readonly order: 'asc' | 'desc';
  /** How many levels of nested stacks to include. */
  readonly depth?: number | undefined;
  /** The id of an event that the range must include. Most events before it are then not read. */
  readonly near?: string | undefined;
}

export interface EventSummary {
  readonly id: string;
  readonly event_time: string;
  readonly resource_name: string;
  readonly logical_resource_id: string;
  readonly physical_resource_id: string | null;
  readonly resource_status: string;
  readonly resource_status_reason: string;
  readonly links: readonly Link[];
}

const EVENT_ID = /^[\da-f]{8}-([\da-f]{4})-([\da-f]{4})-([\da-f]{4})-[\da-f]{12}$/;

/** A stack's events, each decrypted only when it is reached. */
export async function eventsOf(view: StackView, range: EventRange): Promise<Iterable<HeatEvent>> {
  const { order, depth = 0, near } = range;
  const { record } = view.root;
  const stored = await view.stateReader.events(record.id, order, batchIn(near));
  const prefix = view.addressOf('');
  const isShown = ({ id }: StackName, path: string): boolean => {
    const below = path.startsWith(prefix) ? path.slice(prefix.length).split('/').length - 1 : -1;
    // The stack's own events are matched by id, since a nested stack that it replaced had the same address.
    return below === 0 ? id === view.id : below > 0 && below <= depth;
  };

  return (function* (): Iterable<HeatEvent> {
    for (const event of stored) {
      const { address, within = record, nestedName, physicalId } = event;
      const events: HeatEvent[] = [];
      if (isShown(within, address)) events.push(address ? ofResource(event, within) : ofStack(event, record));
      const nested = nestedName && physicalId && { id: physicalId, name: nestedName };
      if (nested && isShown(nested, `${address}/`)) events.push(ofStack(event, nested));
      // A nested stack begins after its owner does, and ends before it.
      yield* (event.status === 'IN_PROGRESS') === (order === 'asc') ? events : events.reverse();
    }
  })();
}

/** @param isNested Clients take a `root_stack` link to mean that nested stacks' events are included. */
export function eventSummary(call: Call, view: StackView, event: HeatEvent, isNested = false): EventSummary {
  const stack = stackUrl(call, view, event.stack);
  const resource = resourceUrl(stack, event.name);
  return {
    id: event.id,
    event_time: heatTime(event.time),
    resource_name: event.name,
    logical_resource_id: event.name,
    physical_resource_id: event.physicalId ?? null,
    resource_status: statusText(event),
    resource_status_reason: event.reason,
    links: [
      { href: `${resource}/events/${event.id}`, rel: 'self' },
      { href: resource, rel: 'resource' },
      { href: stack, rel: 'stack' },
      ...(isNested ? [{ href: stackUrl(call, view), rel: 'root_stack' }] : []),
    ],
  };
}

function ofStack(event: PlacedEvent, stack: StackName): HeatEvent {
  const { time, action, status } = event;
  const facts = { name: stack.name, type: STACK_TYPE, physicalId: stack.id };
  return { id: eventId(event, stack), time, stack, ...facts, action, status, reason: stackReason(event) };
}

function ofResource(event: PlacedEvent, stack: StackName): HeatEvent {
  const { time, address, type, physicalId } = event;
  const name = address.slice(address.lastIndexOf('/') + 1);
  return { id: eventId(event, stack), time, stack, name, type, physicalId, ...resourceState(event) };
}

function resourceState(event: PlacedEvent): StatusReport {
  const { action, status, hook, restricted } = event;
  if (restricted) return { action, status, reason: restrictionReason(restricted) };
  if (!hook) return { action, status, reason: resourceReason(event) };
  const [before, ...words] = hook.state.split('_');
  return { action: before, status: words.join('_'), reason: hookReason(action, hook) } as StatusReport;
}

/**
 * An event's id. It looks like a UUID, and encodes where the event is stored, so that a marker needs no
 * search.
 */
function eventId({ batch, index }: PlacedEvent, stack: StackName): string {
  const hex = (number: number): string => number.toString(16).padStart(12, '0');
  return `${stack.id.slice(0, 8)}${hex(batch).replace(/.{4}/g, '-$&')}-${hex(index)}`;
}

function batchIn(id: string | undefined): number | undefined {
  const parts = EVENT_ID.exec(id ?? '');
  return parts ? Number.parseInt(parts.slice(1).join(''), 16) : undefined;
}
