import { isDeepStrictEqual } from 'node:util';
import { fail } from '../../../document/index.ts';
import type { ChangeEffect, Context, Update } from '../../kit/index.ts';
import { act, awaitOutcome, BASELINE, idleServer, type Server } from '../api.ts';
import { toMetadata } from '../metadata.ts';
import { bootsFromVolume } from './block-devices.ts';
import { injectedFiles, serverName } from './boot.ts';
import { REBUILDS } from './effects.ts';
import { connectGuest, publish } from './guest.ts';
import { updateInterfaces } from './interfaces.ts';
import { remakesInterface } from './matching.ts';
import { resize } from './resize.ts';
import type { ServerProps } from './schema.ts';
import { encodedUserData } from './user-data.ts';

export function judge(
  key: keyof ServerProps,
  before: ServerProps,
  after: ServerProps,
): ChangeEffect | undefined {
  switch (key) {
    case 'flavor':
      return after.flavor_update_policy === 'REPLACE'
        ? { effect: 'replace', note: 'flavor_update_policy is REPLACE' }
        : undefined;
    case 'networks':
      return remakesInterface(before.networks ?? [], after.networks ?? []) ? NEW_PORT : OTHER_INTERFACES;
    case 'image':
      return judgeImage(after);
    case 'user_data':
      return judgeUserData(after);
    default:
      return undefined;
  }
}

const OTHER_INTERFACES: ChangeEffect = { effect: 'update', deletesParts: true };

const NEW_PORT: ChangeEffect = {
  ...OTHER_INTERFACES,
  note: 'gives an interface a new port, and a new address unless it has a fixed_ip',
};

function judgeImage(props: ServerProps): ChangeEffect | undefined {
  if (props.image_update_policy === 'REPLACE') {
    return { effect: 'replace', note: 'image_update_policy is REPLACE' };
  }
  return bootsFromVolume(props) ? { effect: 'replace', note: 'the server boots from a volume' } : undefined;
}

function judgeUserData(props: ServerProps): ChangeEffect | undefined {
  switch (props.user_data_update_policy) {
    case 'IGNORE':
      return { effect: 'update', note: 'the server keeps its user data: user_data_update_policy is IGNORE' };
    case 'REBUILD':
      if (!bootsFromVolume(props) && props.personality.size === 0) return REBUILDS;
      return {
        effect: 'refuse',
        note: 'Nova cannot rebuild with new user data a server that boots from a volume or has a personality.',
      };
    default:
      return undefined;
  }
}

export async function updateServer(context: Context, update: Update<ServerProps>): Promise<void> {
  const { id, props } = update;
  // The resize comes first, because one that was left unconfirmed blocks everything else.
  if (update.changed('flavor')) await resize(context, id, props.flavor);

  if (update.changed('software_config_transport', 'deployment_swift_data'))
    await connectGuest(context, props);
  await publish(context, update);

  const server = await idleServer(context, id);
  if (update.changed('name')) await rename(context, server, serverName(context, props));
  if (update.changed('metadata')) await setMetadata(context, server, props);
  if (update.changed('tags')) await setTags(context, server, props);
  if (update.changed('networks')) await updateInterfaces(context, update);

  const newImage = update.changed('image') && server.image !== '' && server.image.id !== props.image;
  const newUserData = update.changed('user_data') && mayRebuildUserData(update);
  if (newImage || newUserData) await rebuild(context, id, props, newUserData);
  else if (update.changed('admin_pass') && props.admin_pass) {
    await act(context.cloud, id, { changePassword: { adminPass: props.admin_pass } });
    await awaitOutcome(context, id);
  }
  // A rebuild that an earlier attempt started shows the new image whether or not it worked.
  if (update.changed('image')) await awaitOutcome(context, id);
}

/**
 * Whether a change of user data rebuilds the server. Going back to properties with another policy must
 * still undo a rebuild.
 */
function mayRebuildUserData({ props, forms }: Update<ServerProps>): boolean {
  const rebuilds = (form: ServerProps): boolean => form.user_data_update_policy === 'REBUILD';
  return (
    rebuilds(props) || forms.slice(1).some((form) => rebuilds(form) && form.user_data !== props.user_data)
  );
}

async function rename({ cloud }: Context, server: Server, name: string): Promise<void> {
  if (server.name !== name) await cloud.compute.put(['servers', server.id], { server: { name } });
}

async function setMetadata({ cloud }: Context, server: Server, props: ServerProps): Promise<void> {
  const metadata = toMetadata(props.metadata);
  if (isDeepStrictEqual(server.metadata, metadata)) return;
  await cloud.compute.put(['servers', server.id, 'metadata'], { metadata });
}

export async function setTags({ cloud }: Context, server: Server, props: ServerProps): Promise<void> {
  const tags = new Set(props.tags);
  if (isDeepStrictEqual(new Set(server.tags), tags)) return;
  await cloud.compute.put(['servers', server.id, 'tags'], { tags: [...tags] }, { microversion: BASELINE });
}

async function rebuild(
  context: Context,
  id: string,
  props: ServerProps,
  newUserData: boolean,
): Promise<void> {
  const request = {
    imageRef: props.image,
    preserve_ephemeral: props.image_update_policy === 'REBUILD_PRESERVE_EPHEMERAL',
    adminPass: props.admin_pass || undefined,
    personality: injectedFiles(props),
    user_data: newUserData ? ((await encodedUserData(context, props)) ?? null) : undefined,
  };
  await act(context.cloud, id, { rebuild: request }, newUserData ? '2.57' : BASELINE);
  const { image } = await awaitOutcome(context, id);
  if (image === '' || image.id !== props.image) {
    fail('rebuild-failed', `Nova could not rebuild the server ${id}, and has left it as it was.`, {
      hint: `See "openstack server event list ${id}".`,
    });
  }
}
