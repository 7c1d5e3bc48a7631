import { type Cloud, isAtLeast } from '../../../openstack/index.ts';
import { settledVolume } from '../../cinder/api.ts';
import { base64 } from '../../guest/user-data.ts';
import type { Context } from '../../kit/index.ts';
import { BASELINE } from '../api.ts';
import { toMetadata } from '../metadata.ts';
import { devicesOf, devicesRequest, existingVolumes } from './block-devices.ts';
import { connectGuest } from './guest.ts';
import { type Nic, needsOwnPort } from './nic.ts';
import { createOwnPort, deleteOwnPorts } from './ports.ts';
import type { ServerProps } from './schema.ts';
import { encodedUserData } from './user-data.ts';

/** The longest generated name that still fits in a host name's 63 characters with `.novalocal` after it. */
const NAME_LIMIT = 53;

export function serverName(context: Context, { name }: ServerProps): string {
  return name || context.physicalName(NAME_LIMIT);
}

/** Asks Nova for the server, and gives its id. */
export async function boot(context: Context, props: ServerProps): Promise<string> {
  await connectGuest(context, props);
  const userData = await encodedUserData(context, props);
  const volumes = await Promise.all(existingVolumes(props).map((id) => settledVolume(context, id)));
  const sharesVolume = volumes.some(({ multiattach }) => multiattach);
  const microversion = await microversionFor(context.cloud, props, sharesVolume);
  const networks = await networksRequest(context, props);

  const server = {
    name: serverName(context, props),
    description: context.mark(),
    flavorRef: props.flavor,
    imageRef: props.image ?? '',
    key_name: props.key_name,
    availability_zone: props.availability_zone || undefined,
    // From microversion 2.37 the networks cannot be left out.
    networks: networks ?? (isAtLeast(microversion, '2.37') ? 'auto' : undefined),
    security_groups: unlessEmpty(props.security_groups.map((id) => ({ name: id }))),
    block_device_mapping_v2: unlessEmpty(devicesRequest(props, props.image)),
    metadata: toMetadata(props.metadata),
    user_data: userData,
    personality: injectedFiles(props),
    config_drive: props.config_drive,
    adminPass: props.admin_pass || undefined,
    'OS-DCF:diskConfig': props.diskConfig,
  };
  const made = await context.cloud.compute.post<{ server: { id: string } }>(
    ['servers'],
    { server, 'os:scheduler_hints': props.scheduler_hints },
    { microversion },
  );
  return made.server.id;
}

export function injectedFiles({ personality }: ServerProps): object[] | undefined {
  const files = Object.entries(toMetadata(personality));
  return unlessEmpty(files.map(([path, contents]) => ({ path, contents: base64(contents) })));
}

/**
 * The oldest microversion that supports these properties. Later ones insist on `networks`, and drop
 * `personality`.
 */
async function microversionFor(cloud: Cloud, props: ServerProps, sharesVolume: boolean): Promise<string> {
  const { networks = [], personality } = props;
  // A port with a guaranteed bandwidth needs 2.72, and only an administrator can see whether a port has one.
  const namesPort = networks.some((nic) => nic.port || needsOwnPort(nic));
  if (namesPort && personality.size === 0 && (await cloud.compute.supports('2.72'))) return '2.72';
  if (devicesOf(props).some(({ volume_type }) => volume_type)) return '2.67';
  if (sharesVolume) return '2.60';
  if (networks.some(({ tag }) => tag)) return '2.42';
  return networks.some(({ allocate_network }) => allocate_network) ? '2.37' : BASELINE;
}

async function networksRequest(context: Context, props: ServerProps): Promise<string | object[] | undefined> {
  const { networks = [] } = props;
  if (networks[0]?.allocate_network) return networks[0].allocate_network;

  // A create that Nova refused may have left ports behind, and they hold their addresses.
  if (networks.some(needsOwnPort)) await deleteOwnPorts(context);
  const request = async (nic: Nic): Promise<object> => {
    const port = needsOwnPort(nic) ? await createOwnPort(context, nic, props.security_groups) : nic.port;
    const tag = nic.tag || undefined;
    return port ? { port, tag } : { uuid: nic.network, fixed_ip: nic.fixed_ip || undefined, tag };
  };
  const requests: object[] = [];
  for (const nic of networks) requests.push(await request(nic));
  return unlessEmpty(requests);
}

function unlessEmpty<T>(items: T[]): T[] | undefined {
  return items.length > 0 ? items : undefined;
}
