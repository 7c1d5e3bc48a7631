import { fail, type PlainObject } from '../../../document/index.ts';
import { type Context, defineResource, p, range } from '../../kit/index.ts';
import { readVersions } from '../transport/containers.ts';
import { noteOfHeatObject } from '../transport/heat-objects.ts';
import { deleteHelpers, openSignalObject, parseSignal } from '../transport/signalling.ts';
import { noted } from './handles.ts';
import { awaitReports, dataOf, latestReports, type WaitReports } from './reports.ts';

export const swiftSignalHandle = defineResource({
  type: 'OS::Heat::SwiftSignalHandle',
  doc: 'A temporary Swift URL to which a guest reports that it is done.',
  properties: {},
  read: async (): Promise<PlainObject> => ({}),
  attributes: {
    token: noted('token', 'Empty: the URL is all that a guest needs.'),
    endpoint: noted('endpoint', 'Where to PUT.'),
    curl_cli: noted('curl_cli', 'A command that sends a signal.'),
  },

  async finish(context) {
    const endpoint = await openSignalObject(context, true);
    await context.guests.note({ token: '', endpoint, curl_cli: `curl -i -X PUT '${endpoint}'` });
  },
  sweep: deleteHelpers,

  naming: {
    reference: ({ id }, { guests }) => String(guests.notes.endpoint ?? id),
    secretReference: true,
  },
  adoption: {
    adopt: (_context, { id }, { attributes: { token, endpoint = id, curl_cli } }) => ({
      notes: { token, endpoint, curl_cli, ...noteOfHeatObject(endpoint) },
    }),
  },
  guest: { channels: () => [{ channel: 'swift' }] },
});

async function reportsAt({ cloud: { swift } }: Context, url: string): Promise<WaitReports> {
  const account = `${swift.publicUrl}/`;
  const [, container, object] =
    (url.startsWith(account) && /^([\w-]+)\/([\w-]+)\?/.exec(url.slice(account.length))) || [];
  if (!container || !object) {
    fail('not-a-handle', "Its handle is not the URL of one of the project's Swift signal handles.", {
      hint: 'Give it {get_resource: the_handle}.',
    });
  }
  return latestReports((await readVersions(swift, container, object)).map(parseSignal));
}

export const swiftSignal = defineResource({
  type: 'OS::Heat::SwiftSignal',
  doc: 'Holds the stack until its Swift handle has had enough signals.',
  properties: {
    handle: p.string({ required: true }),
    timeout: p.number({ required: true, constraints: [range(1, 43200)], doc: 'In seconds.' }),
    count: p.integer({ default: 1, constraints: [range(1, 1000)] }),
  },
  read: async () => ({}),
  attributes: {
    data: {
      type: 'string',
      doc: "Each signal's data by its id, as JSON.",
      live: async (_live, context, { props }) => dataOf(await reportsAt(context, props.handle)),
    },
  },
  finish: (context, { props }) =>
    awaitReports(context, () => reportsAt(context, props.handle), props.count, props.timeout),

  guest: { channels: () => [{ channel: 'swift' }] },
});
