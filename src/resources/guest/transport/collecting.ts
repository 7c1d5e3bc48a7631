import {
  type Dict,
  dict,
  EMPTY_DICT,
  fromPlain,
  isDict,
  type PlainObject,
  toJson,
  toPlain,
} from '../../../document/index.ts';
import { type ChannelUse, type Claim, type Context, LATER, type Report } from '../../kit/index.ts';
import { DEPLOYMENT_TYPES, deploymentsMetadata } from '../software/views.ts';
import { ensureLogin } from './domain-user.ts';
import { noteOfHeatObject } from './heat-objects.ts';
import { closeMailboxes, openMailbox, publishDeployments, type SwiftLocation } from './mailboxes.ts';
import { deleteHelpers, NO_ZAQAR } from './signalling.ts';

/** How a guest's agent, os-collect-config, fetches its server's metadata. */

export interface CollectorProps {
  readonly software_config_transport: string;
  readonly deployment_swift_data: Partial<SwiftLocation>;
}

export const POLLS_HEAT = 'Its guest polls Heat, so it gets no deployment from Hearth.';

const KEY = 'software_config_transport';
const AGENT = 'os-collect-config';

/** The notes of an adopted server whose guest polls Heat. */
export function adoptedCollector(props: CollectorProps, metadata: Dict): PlainObject {
  const { request } = (toPlain(metadata.get(AGENT) ?? null) ?? {}) as { request?: PlainObject };
  return { isCutOff: true, ...(props[KEY] === 'POLL_TEMP_URL' && noteOfHeatObject(request?.metadata_url)) };
}

export function collectingChannels(props: CollectorProps): ChannelUse<CollectorProps>[] {
  if (props[KEY] === 'POLL_TEMP_URL') return [{ channel: 'swift', key: KEY }];
  if (props[KEY] === 'POLL_SERVER_HEAT') return [{ channel: 'domain', key: KEY }];
  return [{ channel: 'listener', key: KEY, optional: true, neededBy: DEPLOYMENT_TYPES }];
}

export function refuseZaqarQueue(props: CollectorProps): { key: typeof KEY; reason: string } | undefined {
  return props[KEY] === 'ZAQAR_MESSAGE' ? { key: KEY, reason: NO_ZAQAR } : undefined;
}

export function warnOfIdleSwiftData(props: CollectorProps, warn: Report): void {
  const { container, object } = props.deployment_swift_data;
  if (!(container ?? object) || ['POLL_TEMP_URL', LATER].includes(props[KEY])) return;
  warn(
    ['deployment_swift_data'],
    '"deployment_swift_data" has no effect unless the transport is POLL_TEMP_URL.',
  );
}

export function mailboxClaims(props: CollectorProps): Claim<never>[] {
  const { container = LATER, object = LATER } = props.deployment_swift_data;
  const isNamed = props[KEY] === 'POLL_TEMP_URL' && container !== LATER && object !== LATER;
  return isNamed ? [{ key: `Swift object ${container}/${object}` }] : [];
}

/**
 * Creates what the guest will poll, and notes the agent's settings. Whatever an earlier transport created
 * stays, since the guest learns of the change there.
 * @param first The collectors that come before Hearth's.
 */
export async function startCollecting(
  context: Context,
  props: CollectorProps,
  first: readonly string[],
): Promise<void> {
  const collector = await collectorFor(context, props);
  await context.guests.note({
    collecting: collector && { collectors: [...first, ...Object.keys(collector), 'local'], ...collector },
    isCutOff: !collector,
  });
}

async function collectorFor(context: Context, props: CollectorProps): Promise<PlainObject | undefined> {
  const { guests, resourceName } = context;
  if (props[KEY] === 'POLL_TEMP_URL') {
    return { request: { metadata_url: await openMailbox(context, props.deployment_swift_data) } };
  }
  if (props[KEY] === 'POLL_SERVER_HEAT') {
    const { username, domain_id, ...login } = await ensureLogin(context);
    return {
      heat: { ...login, stack_id: `${guests.stack.name}/${guests.stack.id}`, resource_name: resourceName },
    };
  }
  const { urls } = guests.service;
  if (!urls) return undefined;
  await guests.note({ listener: urls.cfn });
  return {
    cfn: {
      metadata_url: `${urls.cfn}/v1/`,
      access_key_id: guests.credentials.accessKey,
      secret_access_key: guests.credentials.secretKey,
      stack_name: guests.stack.name,
      path: `${resourceName}.Metadata`,
    },
  };
}

/** The agent's settings, over any that the resource's own metadata has. Empty if it has nothing to poll. */
export function collectorSettings({ guests, metadata }: Context): Dict {
  const own = fromPlain(guests.notes.collecting);
  const written = isDict(metadata) ? metadata.get(AGENT) : undefined;
  return isDict(own) ? new Map([...(isDict(written) ? written : []), ...own]) : EMPTY_DICT;
}

/** The resource's metadata as the guest first gets it, before any deployment. */
export function startingMetadata(context: Context): Dict {
  const written = isDict(context.metadata) ? context.metadata : EMPTY_DICT;
  if (!context.guests.notes.collecting) return written;
  return new Map([...written, ['deployments', []], [AGENT, collectorSettings(context)]]);
}

/** The metadata that the agent collects. Implements `GuestSupport.metadata`. */
export async function collectedMetadata(context: Context, serverId: string): Promise<Dict> {
  const deployments = await deploymentsMetadata(context.software, serverId);
  return dict({
    deployments,
    ...(context.guests.notes.collecting ? { [AGENT]: collectorSettings(context) } : {}),
  });
}

/** Copies the metadata to the server's mailboxes. Implements `GuestSupport.publish`. */
export async function publishMetadata(context: Context, serverId: string): Promise<void> {
  if (!context.guests.notes.mailboxes) return;
  await context.guests.note({ published: toJson(startingMetadata(context)) });
  await publishDeployments(context, serverId);
}

export async function stopCollecting(context: Context): Promise<void> {
  await closeMailboxes(context);
  await deleteHelpers(context);
}
