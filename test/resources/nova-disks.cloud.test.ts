import { describe, expect, test } from 'vitest';
import { ref, server, startStack, volume } from './nova-stack.ts';

const imageId = async ({ cloud }, name) =>
  (await cloud.image.list(['images'], 'images', { query: { name } }))[0].id;

describe('block devices', () => {
  const attached = (live) => live['os-extended-volumes:volumes_attached'].map(({ id }) => id);

  test.each([
    ['block_device_mapping', { device_name: 'vda', volume_id: ref('volume') }],
    ['block_device_mapping_v2', { volume_id: ref('volume') }],
  ])('a boot volume in %s passes to the replacement of its server', async (property, device) => {
    const stack = await startStack();
    const booting = (user_data) => ({
      volume: volume({ image: 'cirros' }),
      server: server({ image: undefined, [property]: [device], user_data }),
    });
    await stack.up(booting('one'));
    const [old, disk] = [await stack.idOf('server'), await stack.idOf('volume')];

    await stack.up(booting('two'));
    const live = await stack.server();
    expect(live.id).not.toBe(old);
    expect([live.image, attached(live)]).toEqual(['', [disk]]);
    await stack.finish();
  });

  test.each([
    ['block_device_mapping', { device_name: 'vdb', volume_id: ref('volume') }],
    ['block_device_mapping_v2', { volume_id: ref('volume'), boot_index: -1 }],
  ])('a server that boots an image keeps a data volume in %s through a rebuild', async (property, device) => {
    const stack = await startStack();
    for (const image of ['cirros', 'fedora']) {
      const { actions } = await stack.up({
        volume: volume(),
        server: server({ image, [property]: [device] }),
      });
      const live = await stack.server();
      expect(actions.server).not.toBe('replace');
      expect([live.image.id, attached(live)]).toEqual([
        await imageId(stack, image),
        [await stack.idOf('volume')],
      ]);
    }
    await stack.finish();
  });

  test('a volume that Nova makes from an image goes with its server, if asked to', async () => {
    const stack = await startStack();
    const block_device_mapping_v2 = [
      { image_id: 'cirros', volume_size: 2, delete_on_termination: true },
      { volume_id: ref('volume'), boot_index: -1 },
    ];
    await stack.up({ volume: volume(), server: server({ image: undefined, block_device_mapping_v2 }) });
    const data = await stack.idOf('volume');
    const disks = attached(await stack.server());
    expect(disks).toContain(data);
    const root = () => stack.cloud.volume.get(['volumes', disks.find((id) => id !== data)]);
    expect((await root()).volume).toMatchObject({ size: 2, bootable: 'true' });

    await stack.up({ volume: volume() });
    await stack.until(() =>
      root().then(
        () => false,
        () => true,
      ),
    );
    expect((await stack.volume()).status).toBe('available');
    await stack.finish();
  });
});
