import { dictionary, flag, integer, oneOf, shape, text } from '../core/checks.ts';
import { accepted, type Routes, refuse } from '../core/http.ts';
import { demand } from '../core/quota.ts';
import type { World } from '../core/world.ts';
import type { Volume } from '../rows/cinder.ts';
import { changeVolume, expectStatus } from './model.ts';
import { findType, findVolume, settleVolume } from './volumes.ts';

type Action = (world: World, volume: Volume, argument: unknown, version: number) => void;

/** From this microversion a volume can grow while it is attached. */
const ONLINE_EXTEND = 42;

export function begin(world: World, { id }: Volume, status: string, changes: Partial<Volume> = {}): void {
  changeVolume(world, id, { status });
  settleVolume(world, { id, from: status, changes });
}

const extend: Action = (world, volume, argument, version) => {
  const { new_size } = shape({ new_size: integer(1) }, 'new_size')(argument, 'os-extend');
  expectStatus('volume', volume, 'available', ...(version >= ONLINE_EXTEND ? ['in-use'] : []));
  if (new_size <= volume.size)
    refuse(400, `Invalid input received: the new size must be greater than ${volume.size} GiB.`);
  demand(world, 'volume.gigabytes', new_size - volume.size);
  begin(world, volume, 'extending', { size: new_size });
};

const retype: Action = (world, volume, argument) => {
  const fields = shape({ new_type: text, migration_policy: oneOf('never', 'on-demand') }, 'new_type');
  const type = findType(world, fields(argument, 'os-retype').new_type);
  expectStatus('volume', volume, 'available', ...(type.multiattach === volume.multiattach ? ['in-use'] : []));
  if (type.name === volume.volume_type) refuse(400, `Invalid volume: ${volume.id} is already of that type.`);
  begin(world, volume, 'retyping', { volume_type: type.name, multiattach: type.multiattach });
};

const setReadOnly: Action = (world, volume, argument) => {
  const changes = shape({ readonly: flag }, 'readonly')(argument, 'os-update_readonly_flag');
  expectStatus('volume', volume, 'available');
  changeVolume(world, volume.id, changes);
};

const ACTIONS = new Map([
  ['os-extend', extend],
  ['os-retype', retype],
  ['os-update_readonly_flag', setReadOnly],
]);

export const actionRoutes: Routes = {
  'POST volumes/*/action': (world, { id, body, version }) => {
    const [name = '', argument] = Object.entries(dictionary(body, 'the action'))[0] ?? [];
    const action = ACTIONS.get(name) ?? refuse(400, `The sandbox has no volume action ${name}.`);
    action(world, findVolume(world, id), argument, version);
    return accepted();
  },
};
