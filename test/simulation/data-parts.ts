import { attribute, type Builder, param, ref } from './builder.ts';

/** A server with a volume of its own, as a nested template. */
const MACHINE = {
  parameters: { image: { type: 'string' }, script: { type: 'string' } },
  resources: {
    disk: { type: 'OS::Cinder::Volume', properties: { size: 1 } },
    host: {
      type: 'OS::Nova::Server',
      properties: {
        image: param('image'),
        flavor: 'm1.nano',
        user_data: param('script'),
        networks: [{ allocate_network: 'none' }],
        block_device_mapping_v2: [{ volume_id: ref('disk'), boot_index: -1, delete_on_termination: true }],
      },
    },
  },
};

/** Drawn for few seeds, because generating a key takes longer than a whole update. */
export function savedKey(builder: Builder) {
  const { random } = builder;
  const isDrawn = random.fixed.often('saves a key', 1) && random.fixed.often('generates a key', 1);
  if (!isDrawn || !random.often('saved key', 3)) return;
  const name = random.pick('saved key name', ['team', 'crew']);
  builder.put('key', 'OS::Nova::KeyPair', { name, save_private_key: true });
  builder.outputs.private_key = { value: attribute('key', 'private_key') };
  builder.outputs.public_key = { value: attribute('key', 'public_key') };
}

/** Gives servers volumes to boot from or to keep data on: Cinder resources, and volumes that Nova makes. */
export function bootVolumes(builder: Builder) {
  const { random } = builder;
  for (const name of ['server', 'standby'].filter((one) => builder.has(one))) {
    const kind = random.pick(`${name} disks`, [
      'local',
      'local',
      'made',
      'volume',
      'legacy',
      'data',
      'made data',
    ]);
    if (kind === 'local') continue;
    const { properties } = builder.resources[name];
    const boots = !kind.endsWith('data');
    const boot_index = boots ? 0 : -1;
    if (kind.startsWith('made')) {
      const device = { image: properties.image, volume_size: 1, boot_index, delete_on_termination: true };
      properties.block_device_mapping_v2 = [device];
    } else {
      const image = random.pick(`${name} disk image`, ['cirros', 'fedora']);
      builder.put(`${name}_disk`, 'OS::Cinder::Volume', { size: 1, image });
      const device = {
        volume_id: ref(`${name}_disk`),
        delete_on_termination: random.pick(`${name} takes its disk`, [true, true, false, undefined]),
      };
      if (kind === 'legacy') properties.block_device_mapping = [{ ...device, device_name: 'vda' }];
      else properties.block_device_mapping_v2 = [{ ...device, boot_index }];
    }
    // Nova cannot rebuild a server that boots from a volume.
    if (boots) Object.assign(properties, { image: undefined, user_data_update_policy: 'REPLACE' });
  }
}

export function purgedContainer(builder: Builder) {
  const { random } = builder;
  if (!random.often('archive', 1)) return;
  // A name that came back would meet the container that an earlier version retained.
  const name = random.fixed.often('archive renamed', 1) ? `archive-${random.version}` : undefined;
  builder.put('archive', 'OS::Swift::Container', { name, PurgeOnDelete: true });
}

export function nestedDisks(builder: Builder) {
  const { random } = builder;
  if (!random.fixed.often('nests disks', 1)) return;
  builder.files['machine.yaml'] = MACHINE;
  const properties = {
    image: random.pick('nested image', ['cirros', 'fedora']),
    script: random.pick('nested script', ['one', 'two']),
  };
  const kind = random.pick('nested disks', ['none', 'file', 'group', 'group']);
  if (kind === 'file') builder.put('machines', 'machine.yaml', properties);
  if (kind === 'group') {
    const count = random.pick('machine count', [0, 1, 2]);
    builder.put('machines', 'OS::Heat::ResourceGroup', {
      count,
      resource_def: { type: 'machine.yaml', properties },
    });
  }
}

/** Asks for some objects to outlive the stack. */
export function leftovers(builder: Builder) {
  const { random, resources } = builder;
  for (const name of ['volume', 'server_disk', 'standby_disk', 'archive', 'machines']) {
    if (builder.has(name) && random.often(`${name} retained`, 1)) resources[name].deletion_policy = 'Retain';
  }
  for (const name of ['server', 'standby']) {
    const [device] = resources[name]?.properties.block_device_mapping_v2 ?? [];
    if (device?.image && random.often(`${name} leaves its disk`, 1)) device.delete_on_termination = false;
  }
}
