import { fail } from '../../document/index.ts';
import { type Cloud, unlessMissing } from '../../openstack/index.ts';
import type { OpenObject } from '../kit/index.ts';
import { networks, routers } from './api.ts';

/** The cloud's only external network, for the types that have no way to name one. */
export async function onlyExternalNetwork(cloud: Cloud): Promise<string> {
  const [only, ...others] = await networks.list(cloud, { 'router:external': true });
  if (!only) fail('not-found', 'The project can see no external network.');
  if (others.length === 0) return only.id;
  const names = [only, ...others].map(({ id, name }) => name || id).sort();
  return fail('ambiguous-name', `There is more than one external network: ${names.join(', ')}.`, {
    hint: "Use Neutron's own types, which can name one.",
  });
}

/** The id of the external network that the router is on, if it is on one. */
export function gatewayOf(router: OpenObject | undefined): string | undefined {
  return (router?.external_gateway_info as { network_id?: string } | null | undefined)?.network_id;
}

export async function setGateway(cloud: Cloud, router: string, network: string): Promise<void> {
  if (gatewayOf(await routers.get(cloud, router)) !== network)
    await routers.update(cloud, router, { external_gateway_info: { network_id: network } });
}

export async function clearGateway(cloud: Cloud, router: string): Promise<void> {
  await unlessMissing(routers.update(cloud, router, { external_gateway_info: {} }));
}
