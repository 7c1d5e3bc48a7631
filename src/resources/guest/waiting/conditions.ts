import { fail } from '../../../document/index.ts';
import { type Context, defineResource, p, range } from '../../kit/index.ts';
import { CONDITION_TYPES, cfnHandle, reportsTo, updateHandle, waitConditionHandle } from './handles.ts';
import { awaitReports, dataOf } from './reports.ts';

const HANDLE_TYPES = [waitConditionHandle, cfnHandle, updateHandle].map(({ type }) => type);

/** The context of the handle that `get_resource` gave as `reference`. */
function findHandle({ guests }: Context, reference: string): Context | undefined {
  return guests
    .peers()
    .find(
      ({ type, id, context }) =>
        HANDLE_TYPES.includes(type) && (context.guests.notes.url ?? id) === reference,
    )?.context;
}

function wait(context: Context, reference: string, count: number, seconds: number): Promise<void> {
  const handle =
    findHandle(context, reference) ??
    fail('not-a-handle', 'Its handle is not a wait condition handle of the same stack.', {
      hint: 'Give it {get_resource: the_handle}.',
    });
  // Signals go to the handle, so the wait uses the handle's context.
  return awaitReports(handle, () => reportsTo(handle), count, seconds);
}

async function data(context: Context, reference: string): Promise<string | null> {
  const handle = findHandle(context, reference);
  return handle ? dataOf(await reportsTo(handle)) : null;
}

const DATA_DOC = "Each signal's data by its id, as JSON.";

export const waitCondition = defineResource({
  type: CONDITION_TYPES[0],
  doc: 'Holds the stack until its handle has had enough signals.',
  properties: {
    handle: p.string({ required: true }),
    timeout: p.number({ required: true, constraints: [range(1, 43200)], doc: 'In seconds.' }),
    count: p.integer({ default: 1, onChange: 'update', constraints: [range(1)] }),
  },
  read: async () => ({}),
  attributes: {
    data: { type: 'string', doc: DATA_DOC, live: (_live, context, { props }) => data(context, props.handle) },
  },
  finish: (context, { props }) => wait(context, props.handle, props.count, props.timeout),
  update: (context, { props }) => wait(context, props.handle, props.count, props.timeout),
});

export const cfnWaitCondition = defineResource({
  type: CONDITION_TYPES[1],
  doc: 'Holds the stack until its handle has had enough signals.',
  properties: {
    Handle: p.string({ required: true }),
    Timeout: p.integer({ required: true, constraints: [range(1, 43200)], doc: 'In seconds.' }),
    Count: p.integer({ default: 1, onChange: 'update', constraints: [range(1)] }),
  },
  read: async () => ({}),
  attributes: {
    Data: { type: 'string', doc: DATA_DOC, live: (_live, context, { props }) => data(context, props.Handle) },
  },
  finish: (context, { props }) => wait(context, props.Handle, props.Count, props.Timeout),
  update: (context, { props }) => wait(context, props.Handle, props.Count, props.Timeout),
});
