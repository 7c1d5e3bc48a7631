import { EMPTY_DICT, fail, parseJsonValue } from '../../document/index.ts';
import { type GuestResource, metadataFor, redactingErrors, type StackView } from '../../operations/index.ts';
import { authorise } from '../access.ts';
import { clearHooks } from '../hooks.ts';
import { locateResource } from '../locate.ts';
import { type Call, RESOURCE, type Reply, type Route } from '../route.ts';
import { type GuestCall, refuseSignature } from './admission.ts';
import { deliver, deliverToUrl } from './deliver.ts';
import { describeForGuest } from './describe.ts';
import { requireOwnPath, tokenGuest } from './tokens.ts';

async function signal(call: Call): Promise<Reply> {
  const guest = await tokenGuest(call);
  if (guest) return deliver(call, requireOwnPath(call, guest));

  const { session, view, member } = await locateResource(await authorise(call, 'resource:signal'));
  const body = call.text.trim() === '' ? undefined : parseJsonValue(call.text);
  if (await clearHooks(session, view, member.name, body)) return { body: null };
  const record = member.record ?? fail('resource-not-made', `"${member.name}" has not been made yet.`);
  return deliver(call, { view, record });
}

async function metadata(call: Call): Promise<Reply> {
  const guest = await tokenGuest(call);
  const { view, record, showSecrets } = guest
    ? { ...requireOwnPath(call, guest), showSecrets: true }
    : await usersSubject(call);
  const read = async (): Promise<Reply> => ({
    body: { metadata: record ? await metadataFor(view, record, showSecrets) : EMPTY_DICT },
  });
  return redactingErrors(view.session, read);
}

async function usersSubject(
  call: Call,
): Promise<Partial<GuestResource> & { view: StackView; showSecrets: boolean }> {
  const userCall = await authorise(call, 'resource:metadata');
  const { view, member } = await locateResource(userCall);
  return {
    view,
    ...(member.record && { record: member.record }),
    showSecrets: userCall.rights.seesSecrets,
  };
}

export const SIGNAL_ROUTES: readonly Route[] = [
  {
    method: 'POST',
    path: `${RESOURCE}/signal`,
    summary: "Signal a resource or clear its hook, as a member or as the resource's guest",
    access: 'guest',
    handle: signal,
  },
  {
    method: 'GET',
    path: `${RESOURCE}/metadata`,
    summary: "Show a resource's metadata, to a reader or to the resource's guest",
    access: 'guest',
    handle: metadata,
  },
];

export const SIGNED_URL_ROUTES = [
  {
    method: 'POST',
    path: '/v1/signal/*',
    summary: 'Signal a resource through its signed URL',
    access: 'guest',
    handle: deliverToUrl,
  },
  {
    method: 'PUT',
    path: '/v1/waitcondition/*',
    summary: 'Report to a wait condition handle through its signed URL',
    access: 'guest',
    handle: deliverToUrl,
  },
] as const satisfies readonly Route[];

/** The routes of the CFN API that guests need. They are served even where the rest of that API is not. */
export const GUESTS_CFN_ROUTES = [
  ...SIGNED_URL_ROUTES,
  ...(['GET', 'POST'] as const).map((method) => ({
    method,
    path: '/v1',
    summary: 'Describe a resource to its guest',
    access: 'guest' as const,
    handle: async (call: GuestCall): Promise<Reply> => (await describeForGuest(call)) ?? refuseSignature(),
  })),
];
