import { takeSnapshot } from '../cinder/copies.ts';
import {
  anything,
  dictionary,
  flag,
  metadata,
  nullable,
  oneOf,
  refuseNewer,
  shape,
  text,
  uuid,
} from '../core/checks.ts';
import { accepted, type Call, noContent, type Reply, type Routes, refuse } from '../core/http.ts';
import { demand } from '../core/quota.ts';
import { later } from '../core/transitions.ts';
import type { World } from '../core/world.ts';
import { addImage, UPLOADED } from '../glance.ts';
import { revise } from '../neutron/collection.ts';
import type { Server, VmState } from '../rows/nova.ts';
import { connect, disconnect } from './attachments.ts';
import {
  checkImage,
  checkKeyPair,
  LABELS,
  name,
  personality,
  refusePersonality,
  serverMetadata,
  usableFlavor,
  userData,
} from './fields.ts';
import { changeServer, expectState, findServer, findUnlockedServer } from './model.ts';
import { startDeleting } from './servers.ts';
import { portsOf, showServer } from './show.ts';

type Action = (world: World, server: Server, argument: unknown, call: Call) => Reply;

interface PendingAction {
  readonly id: string;
  readonly task: string | null;
  readonly changes: Partial<Server>;
}

const finishTask = later('server.task', 200, (world, { id, task, changes }: PendingAction) => {
  if (world.servers.get(id)?.task_state === task) changeServer(world, id, { ...changes, task_state: null });
});

/** Gives the server a task, at the end of which `changes` are made. */
function begin(world: World, { id }: Server, task: string, changes: Partial<Server> = {}): Reply {
  changeServer(world, id, { task_state: task });
  finishTask(world, { id, task, changes });
  return accepted();
}

function transition(action: string, from: readonly VmState[], task: string, to: VmState): Action {
  return (world, server) => {
    expectState(server, action, from);
    return begin(world, server, task, { vm_state: to, fault: null });
  };
}

function rootVolumeOf(world: World, { id }: Server): string | undefined {
  return world.attachments.where('server_id', id).find(({ root }) => root)?.volume_id;
}

const resize: Action = (world, server, argument) => {
  const fields = shape({ flavorRef: anything, 'OS-DCF:diskConfig': text }, 'flavorRef');
  const { flavorRef } = fields(argument, 'resize');
  expectState(server, 'resize', ['active', 'stopped']);
  const flavor = usableFlavor(world, flavorRef);
  if (flavor.id === server.flavor.id) refuse(400, 'A resize must change the flavor.');
  demand(world, 'compute.cores', flavor.vcpus - server.flavor.vcpus);
  demand(world, 'compute.ram', flavor.ram - server.flavor.ram);
  const resized_from = { flavor: server.flavor, vm_state: server.vm_state };
  return begin(world, server, 'resize_prep', { vm_state: 'resized', flavor, resized_from });
};

/** The server stays in VERIFY_RESIZE for a moment, with no task to show that it is confirmed. */
const confirmResize: Action = (world, server) => {
  expectState(server, 'confirmResize', ['resized']);
  const { vm_state } = server.resized_from ?? refuse(400, 'The server has no resize to confirm.');
  changeServer(world, server.id, { resized_from: null });
  finishTask(world, { id: server.id, task: null, changes: { vm_state } });
  return noContent;
};

const revertResize: Action = (world, server) => {
  expectState(server, 'revertResize', ['resized']);
  const before = server.resized_from ?? refuse(400, 'The server has no resize to revert.');
  return begin(world, server, 'resize_reverting', { ...before, resized_from: null });
};

const toRebuild = shape(
  {
    ...LABELS,
    imageRef: uuid,
    metadata: serverMetadata,
    key_name: nullable(text),
    user_data: userData,
    personality,
    adminPass: text,
    preserve_ephemeral: flag,
  },
  'imageRef',
);

/** The state after a rebuild with `preserve_ephemeral`: Nova accepts the request, and its driver then fails. */
const NOT_PRESERVED = { vm_state: 'error', fault: 'The driver cannot preserve ephemeral disks.' } as const;

const rebuild: Action = (world, server, argument, call) => {
  const given = toRebuild(argument, 'rebuild');
  refuseNewer(given, call.version, { description: 19, key_name: 54, user_data: 57 });
  refusePersonality(given, call.version);
  const {
    imageRef,
    adminPass,
    preserve_ephemeral,
    personality: _,
    'OS-DCF:diskConfig': diskConfig,
    ...changes
  } = given;
  expectState(server, 'rebuild', ['active', 'stopped', 'error']);
  if (server.launched_at === null)
    refuse(409, `Instance ${server.id} never started, so it cannot be rebuilt.`);
  checkImage(world, imageRef, server.flavor);
  checkKeyPair(world, call.user, changes.key_name);
  const root = rootVolumeOf(world, server);
  if (root && world.volumes.at(root).image?.image_id !== imageRef)
    refuse(400, 'A server that boots from a volume cannot be rebuilt with another image.');

  changeServer(world, server.id, {
    ...changes,
    image_id: root ? '' : imageRef,
    disk_config: diskConfig ?? server.disk_config,
  });
  const rebuilt = { vm_state: server.vm_state === 'stopped' ? 'stopped' : 'active', fault: null } as const;
  begin(world, server, 'rebuilding', preserve_ephemeral ? NOT_PRESERVED : rebuilt);
  const shown = showServer(world, world.servers.at(server.id), call);
  return accepted({ server: { ...shown, adminPass: adminPass ?? world.random.hex(6) } });
};

const finishUpload = later('image.upload', 200, (world, id: string) => {
  if (world.images.get(id)) world.images.patch(id, UPLOADED);
});

const createImage: Action = (world, server, argument, { url, version }) => {
  const given = shape({ name, metadata }, 'name')(argument, 'createImage');
  expectState(server, 'createImage', ['active', 'stopped', 'paused', 'suspended']);
  const facts = { instance_uuid: server.id, image_type: 'snapshot', base_image_ref: server.image_id };
  const { id } = addImage(world, {
    ...given.metadata,
    ...facts,
    name: given.name,
    visibility: 'private',
    min_disk: server.flavor.disk,
  });

  if (rootVolumeOf(world, server)) {
    // The image of a server that boots from a volume holds only a list of Cinder snapshots.
    const mapping = world.attachments.where('server_id', server.id).map(({ volume_id, root }) => ({
      snapshot_id: takeSnapshot(world, { volume_id, name: `snapshot for ${given.name}`, force: true }).id,
      boot_index: root ? 0 : null,
    }));
    world.images.patch(id, { ...UPLOADED, size: 0, block_device_mapping: JSON.stringify(mapping) });
  } else {
    begin(world, server, 'image_snapshot');
    finishUpload(world, id);
  }
  if (version >= 45) return accepted({ image_id: id });
  return { status: 202, headers: { location: `${url.origin}/image/v2/images/${id}` } };
};

const reboot: Action = (world, server, argument, call) => {
  const { type } = shape({ type: oneOf('SOFT', 'HARD') }, 'type')(argument, 'reboot');
  const from: VmState[] = type === 'SOFT' ? ['active'] : ['active', 'stopped', 'paused', 'suspended'];
  const task = type === 'SOFT' ? 'rebooting' : 'rebooting_hard';
  return transition('reboot', from, task, 'active')(world, server, argument, call);
};

const changePassword: Action = (_, server, argument) => {
  shape({ adminPass: text }, 'adminPass')(argument, 'changePassword');
  expectState(server, 'changePassword', ['active']);
  return accepted();
};

const forceDelete: Action = (world, server) => {
  startDeleting(world, server);
  return accepted();
};

const finishShelving = later('server.shelve', 200, (world, id: string) => {
  if (world.servers.get(id)?.task_state !== 'shelving') return;
  for (const attachment of world.attachments.where('server_id', id)) disconnect(world, attachment.id);
  changeServer(world, id, { vm_state: 'shelved_offloaded', task_state: null });
});

/** As with Nova's default settings, a shelved server leaves its host at once. */
const shelve: Action = (world, server) => {
  expectState(server, 'shelve', ['active', 'stopped', 'paused', 'suspended']);
  changeServer(world, server.id, { task_state: 'shelving' });
  finishShelving(world, server.id);
  return accepted();
};

const finishUnshelving = later('server.unshelve', 200, (world, id: string) => {
  if (world.servers.get(id)?.task_state !== 'unshelving') return;
  for (const attachment of world.attachments.where('server_id', id)) connect(world, attachment.id);
  changeServer(world, id, { vm_state: 'active', task_state: null });
});

const unshelve: Action = (world, server) => {
  expectState(server, 'unshelve', ['shelved_offloaded']);
  changeServer(world, server.id, { task_state: 'unshelving' });
  finishUnshelving(world, server.id);
  return accepted();
};

function setLock(locked: boolean): Action {
  return (world, { id }) => {
    changeServer(world, id, { locked });
    return accepted();
  };
}

function changeGroups(adding: boolean): Action {
  return (world, server, argument) => {
    const { name: wanted } = shape({ name }, 'name')(argument, 'the security group');
    const { id } =
      world.securityGroups.get(wanted) ??
      world.securityGroups.first('name', wanted) ??
      refuse(404, `Security group ${wanted} could not be found.`);
    const ports = portsOf(world, server);
    if (!adding && !ports.some((port) => port.security_groups.includes(id)))
      refuse(404, `Instance ${server.id} is not in security group ${wanted}.`);
    for (const port of ports) {
      if (adding && !port.port_security_enabled) refuse(400, `Port ${port.id} has no port security.`);
      const others = port.security_groups.filter((group) => group !== id);
      revise(world, world.ports, port.id, { security_groups: adding ? [...others, id].sort() : others });
    }
    return accepted();
  };
}

const ACTIONS = new Map<string, Action>(
  Object.entries({
    resize,
    confirmResize,
    revertResize,
    rebuild,
    createImage,
    reboot,
    changePassword,
    forceDelete,
    shelve,
    unshelve,
    lock: setLock(true),
    unlock: setLock(false),
    addSecurityGroup: changeGroups(true),
    removeSecurityGroup: changeGroups(false),
    suspend: transition('suspend', ['active'], 'suspending', 'suspended'),
    resume: transition('resume', ['suspended'], 'resuming', 'active'),
    pause: transition('pause', ['active'], 'pausing', 'paused'),
    unpause: transition('unpause', ['paused'], 'unpausing', 'active'),
    'os-stop': transition('stop', ['active', 'error'], 'powering-off', 'stopped'),
    'os-start': transition('start', ['stopped'], 'powering-on', 'active'),
  }),
);

const ALLOWED_WHILE_LOCKED = new Set([
  'lock',
  'unlock',
  'resume',
  'createImage',
  'addSecurityGroup',
  'removeSecurityGroup',
]);

export const actionRoutes: Routes = {
  'POST servers/*/action': (world, call) => {
    const [actionName = '', argument] = Object.entries(dictionary(call.body, 'the action'))[0] ?? [];
    const action = ACTIONS.get(actionName) ?? refuse(400, `The sandbox has no server action ${actionName}.`);
    const find = ALLOWED_WHILE_LOCKED.has(actionName) ? findServer : findUnlockedServer;
    return action(world, find(world, call.id), argument, call);
  },
};
