import {
  type Dict,
  dict,
  fail,
  fromPlain,
  isDict,
  type Plain,
  type PlainObject,
  toJson,
  toText,
  type Value,
} from '../../../document/index.ts';
import {
  type Attribute,
  type Context,
  defineResource,
  type HeatValues,
  type ObjectType,
  oneOf,
  p,
} from '../../kit/index.ts';
import { ownContainer, readVersions } from '../transport/containers.ts';
import { ensureLogin } from '../transport/domain-user.ts';
import { heatUrlSigner, heatUser, listenerIn } from '../transport/heat-credentials.ts';
import { noteOfHeatObject } from '../transport/heat-objects.ts';
import {
  deleteHelpers,
  openSignalObject,
  parseSignal,
  refuseZaqar,
  SIGNAL_OBJECT,
  signalChannels,
  signalFields,
} from '../transport/signalling.ts';
import { latestReports, STATUSES, type WaitReport, type WaitReports } from './reports.ts';

export const CONDITION_TYPES = ['OS::Heat::WaitCondition', 'AWS::CloudFormation::WaitCondition'] as const;

const SIGNALS_HEAT = "Its URL leads to Heat's address.";

const FIELDS: readonly unknown[] = ['status', 'reason', 'data', 'id'];
const CFN_FIELDS = ['Status', 'Reason', 'Data', 'UniqueId'];

/** The reports that a handle has received, through Hearth or through Swift. `context` is the handle's. */
export async function reportsTo(context: Context): Promise<WaitReports> {
  const { cloud, guests } = context;
  const [container, name] = guests.notes.hasContainer
    ? [ownContainer(context), SIGNAL_OBJECT]
    : ((guests.notes.heatObject ?? []) as readonly string[]);
  const written = container && name ? await readVersions(cloud.swift, container, name) : [];
  const adopted = (guests.notes.reports ?? []) as readonly Plain[];
  return latestReports([
    // A report is noted as JSON text. In a state of format 4 it may be an object.
    ...adopted.map((report) => (typeof report === 'string' ? parseSignal(report) : fromPlain(report))),
    ...written.map(parseSignal),
    ...(await guests.signals()).map(({ body }) => body),
  ]);
}

async function takeReport({ guests }: Context, fields: Dict): Promise<string> {
  const { status = 'SUCCESS', reason = '' } = Object.fromEntries(fields);
  if (!STATUSES.includes(status)) fail('bad-signal', 'The status of a signal must be SUCCESS or FAILURE.');
  await guests.keepSignal(fields);
  return `status:${status} reason:${toText(reason) || 'none was given'}`;
}

function shownReports(reports: WaitReports, fieldsOf: (report: WaitReport) => Record<string, Value>): Dict {
  return new Map([...reports].map(([id, report]) => [id, dict(fieldsOf(report))]));
}

/**
 * An attribute that is stored when the handle is created. It is secret, since it lets its holder send
 * signals.
 */
export function noted(name: string, doc: string): Attribute<object, PlainObject, undefined> {
  return { type: 'string', secret: true, doc, live: (_live, { guests }) => guests.notes[name] };
}

async function openHandle(context: Context, transport: string): Promise<PlainObject> {
  const { guests } = context;
  const listener = guests.service.urls?.cfn;
  const signal = (fields: Plain): PlainObject => ({ signal: toJson(fromPlain(fields)) });
  switch (transport) {
    case 'TOKEN_SIGNAL': {
      const [token, endpoint] = [guests.credentials.token, guests.signalRoute()];
      const headers = `-H 'X-Auth-Token: ${token}' -H 'Content-Type: application/json' -H 'Accept: application/json'`;
      return {
        ...signal(null),
        listener,
        token,
        endpoint,
        curl_cli: `curl -i -X POST ${headers} ${endpoint}`,
      };
    }
    case 'CFN_SIGNAL':
      return { ...signal({ alarm_url: guests.signedUrl('waitcondition') }), listener };
    case 'TEMP_URL_SIGNAL':
      return signal({ alarm_url: await openSignalObject(context, true) });
    case 'HEAT_SIGNAL':
      return signal({ ...(await ensureLogin(context)), alarm_url: guests.signalRoute() });
    default:
      return signal(null);
  }
}

/** The signals that Heat received, which it shows as the handle's metadata. */
function adoptedReports({ metadata }: HeatValues): string[] {
  return [...metadata].map(([id, report]) => {
    const fields = [...(isDict(report) ? report : [])].map(
      ([key, value]) => [toText(key).toLowerCase(), value] as const,
    );
    return toJson(new Map([...fields, ['id', id]]));
  });
}

/** The URL that Heat has the guests of a native handle signal to. */
function heatsUrl({ attributes: { endpoint, signal } }: HeatValues): unknown {
  const fields = typeof signal === 'string' ? parseSignal(signal) : null;
  return endpoint || (isDict(fields) ? fields.get('alarm_url') : undefined);
}

export const waitConditionHandle = defineResource({
  type: 'OS::Heat::WaitConditionHandle',
  doc: 'An endpoint to which a guest reports that it is done.',
  properties: {
    signal_transport: p.string({
      default: 'TOKEN_SIGNAL',
      constraints: [
        oneOf('CFN_SIGNAL', 'TEMP_URL_SIGNAL', 'HEAT_SIGNAL', 'NO_SIGNAL', 'ZAQAR_SIGNAL', 'TOKEN_SIGNAL'),
      ],
    }),
  },
  read: async (): Promise<PlainObject> => ({}),
  attributes: {
    token: noted('token', 'For X-Auth-Token, with the transport TOKEN_SIGNAL.'),
    endpoint: noted('endpoint', 'Where to POST, with the transport TOKEN_SIGNAL.'),
    curl_cli: noted('curl_cli', 'A command that sends a signal, with the transport TOKEN_SIGNAL.'),
    signal: noted('signal', 'What any other transport needs, as JSON.'),
  },
  undeployable: refuseZaqar,

  finish: async (context, { props }) =>
    context.guests.note(await openHandle(context, props.signal_transport)),
  sweep: deleteHelpers,

  adoption: {
    adopt(_context, { props }, heatValues) {
      const { token, endpoint, curl_cli, signal } = heatValues.attributes;
      const notes = { token, endpoint, curl_cli, signal, reports: adoptedReports(heatValues) };
      const url = heatsUrl(heatValues);
      if (!url || props.signal_transport === 'TEMP_URL_SIGNAL')
        return { notes: { ...notes, ...noteOfHeatObject(url) } };
      return { notes: { ...notes, listener: listenerIn(url) }, heatDependency: SIGNALS_HEAT };
    },
    credential({ id, props }, heatValues) {
      if (props.signal_transport === 'CFN_SIGNAL') return heatUrlSigner(heatsUrl(heatValues), heatValues);
      // The id of Heat's handle is that of its user.
      return ['TOKEN_SIGNAL', 'HEAT_SIGNAL'].includes(props.signal_transport)
        ? heatUser(id, heatValues)
        : undefined;
    },
  },
  guest: {
    channels: (props) => signalChannels(props, { neededBy: CONDITION_TYPES }),
    metadata: async (context) => shownReports(await reportsTo(context), (report) => ({ ...report })),
  },
  signals: {
    signal(context, _self, body) {
      const fields = signalFields(body);
      if ([...fields.keys()].some((key) => !FIELDS.includes(key))) {
        fail('bad-signal', `A signal to this handle may have only ${FIELDS.join(', ')}.`);
      }
      return takeReport(context, fields);
    },
  },
});

function defineCfnHandle(type: string, doc: string, renewal?: string): ObjectType {
  return defineResource({
    type,
    doc,
    properties: {},

    finish: ({ guests }) =>
      guests.note({ url: guests.signedUrl('waitcondition'), listener: guests.service.urls?.cfn }),

    naming: {
      reference: ({ id }, { guests }) => String(guests.notes.url ?? id),
      secretReference: true,
    },
    planning: renewal ? { alwaysReplaced: renewal } : {},
    adoption: {
      adopt({ guests }, { id }, heatValues) {
        // Newer releases of Heat sign the URL anew for each use and show it nowhere, so Hearth signs its own.
        const url = URL.canParse(id) || !guests.service.urls ? id : guests.signedUrl('waitcondition');
        const notes = { url, listener: listenerIn(url), reports: adoptedReports(heatValues) };
        return { notes, heatDependency: SIGNALS_HEAT };
      },
      credential: ({ id }, heatValues) => heatUrlSigner(id, heatValues),
    },
    guest: {
      channels: () => [{ channel: 'listener', neededBy: CONDITION_TYPES }],
      metadata: async (context) =>
        shownReports(await reportsTo(context), ({ status, reason, data }) => ({
          Status: status,
          Reason: reason,
          Data: data,
        })),
    },
    signals: {
      signal(context, _self, body) {
        const fields = signalFields(body);
        if ([...fields.keys()].sort().join() !== CFN_FIELDS.toSorted().join()) {
          fail('bad-signal', `A signal to this handle must have exactly ${CFN_FIELDS.join(', ')}.`);
        }
        const { Status: status, Reason: reason, Data: data, UniqueId: id } = Object.fromEntries(fields);
        return takeReport(context, dict({ status, reason, data, id }));
      },
    },
  });
}

export const cfnHandle = defineCfnHandle(
  'AWS::CloudFormation::WaitConditionHandle',
  'A signed URL to which a guest reports that it is done.',
);

export const updateHandle = defineCfnHandle(
  'OS::Heat::UpdateWaitConditionHandle',
  'A wait condition handle that every update replaces.',
  'every update has a handle of its own',
);
