import { describe, expect, test } from 'vitest';
import { restoreSnapshot, snapshotStack } from '../support/requests.ts';
import { errorCodesOf, errorsOf, onLab } from '../support/world.ts';
import { attachment, ref, server, startStack, volume } from './nova-stack.ts';

const serversOf = ({ attachments }) => attachments.map(({ server_id }) => server_id);
const usersKeys = ({ metadata }) => Object.entries(metadata).filter(([key]) => !key.startsWith('hearth:'));
const attached = (properties) => ({
  server: server(),
  volume: volume(properties),
  link: attachment('volume'),
});

describe('a volume', () => {
  test("has Heat's attributes, with no token in them, even if the reply to its creation is lost", async () => {
    const stack = await startStack();
    stack.loseReplies();
    const outputs = {
      all: { value: { get_attr: ['volume'] } },
      show: { value: { get_attr: ['volume', 'show'] } },
    };
    const result = await stack.up(
      { volume: volume({ name: stack.name, metadata: { a: 'b' }, read_only: false }) },
      { outputs },
    );

    expect(result.outputs.all).toEqual({
      attachments: '[]',
      attachments_list: [],
      availability_zone: 'nova',
      bootable: 'false',
      created_at: (await stack.volume()).created_at,
      display_description: null,
      display_name: stack.name,
      encrypted: 'False',
      metadata: '{"a": "b", "readonly": "False"}',
      metadata_values: { a: 'b', readonly: 'False' },
      multiattach: 'False',
      size: '1',
      snapshot_id: 'None',
      source_volid: 'None',
      status: 'available',
      volume_type: '__DEFAULT__',
    });
    expect(JSON.stringify(result.outputs)).not.toContain('hearth:');
    expect(
      await stack.cloud.volume.list(['volumes'], 'volumes', { query: { name: stack.name } }),
    ).toHaveLength(1);
    await stack.finish();
  });

  test('goes back to the labels of a new one when they are taken away, and keeps its token', async () => {
    const stack = await startStack();
    await stack.up({ volume: volume() });
    const { id, name, metadata } = await stack.volume();

    await stack.up({ volume: volume({ name: stack.name, description: 'Logs', metadata: { copies: 2 } }) });
    expect(await stack.volume()).toMatchObject({
      id,
      name: stack.name,
      description: 'Logs',
      metadata: { ...metadata, copies: '2' },
    });

    await stack.up({ volume: volume() });
    const live = await stack.volume();
    expect([live.id, live.name, live.description, live.metadata]).toEqual([id, name, null, metadata]);
    await stack.finish();
  });

  test('is copied from an image or another volume', async () => {
    const stack = await startStack();
    await stack.up({
      volume: volume({ imageRef: 'cirros', size: 2 }),
      copy: volume({ source_volid: ref('volume'), size: undefined }),
    });
    expect(await stack.volume('copy')).toMatchObject({
      size: 2,
      bootable: 'true',
      source_volid: await stack.idOf('volume'),
    });
    await stack.finish();
  });

  test('grows without being detached, and refuses to shrink before anything is touched', async () => {
    const stack = await startStack();
    await stack.up(attached());
    stack.loseReplies();
    await stack.up(attached({ size: 2 }));
    expect(stack.world.writes).toHaveLength(1);
    expect(await stack.volume()).toMatchObject({ size: 2, status: 'in-use' });

    const [error] = await errorsOf(stack.up(attached({ size: 1, description: 'new' })));
    expect(error.message).toContain('cannot shrink');
    expect(stack.world.writes).toEqual([]);
    await stack.finish();
  });

  test('stays grown in a rollback', async () => {
    const stack = await startStack();
    await stack.up({ volume: volume() });
    const id = await stack.idOf('volume');
    await stack.rollBackFrom({ volume: volume({ size: 2, description: 'new' }) }, 'volume');
    expect(await stack.volume()).toMatchObject({ id, size: 2, description: null });
    await stack.finish();
  });

  test('is put back on its server after a change that needs it detached, through lost replies', async () => {
    const stack = await startStack();
    await stack.up(attached());
    const before = await stack.volume();

    stack.loseReplies();
    await stack.up(attached({ read_only: true }));
    const after = await stack.volume();
    expect(after.metadata).toEqual({ ...before.metadata, readonly: 'True' });
    expect(after.attachments).toMatchObject([
      { server_id: await stack.idOf('server'), device: before.attachments[0].device },
    ]);
    await stack.finish();
  });

  test('is put back by the next run, if the one that detached it could not', async () => {
    const stack = await startStack();
    await stack.up(attached());
    stack.world.fault = ({ method, url }) =>
      method === 'POST' && url.endsWith('os-volume_attachments')
        ? { kind: 'error-before', status: 403 }
        : undefined;
    await expect(stack.up(attached({ read_only: true }))).rejects.toThrow(/injected/);
    expect((await stack.volume()).status).toBe('available');

    stack.world.fault = undefined;
    const { actions } = await stack.up(attached());
    expect(actions).toEqual({ volume: 'update' });
    expect(await stack.volume()).toMatchObject({ status: 'in-use', metadata: { readonly: 'False' } });
    await stack.finish();
  });

  test('with a snapshot that someone else took stops a delete before it starts', async () => {
    const stack = await startStack();
    await stack.up(attached());
    const fields = { volume_id: await stack.idOf('volume'), name: stack.name, force: true };
    const snapshot = await stack.outside('volume', 'snapshots', 'snapshot', fields);
    const status = () =>
      stack.cloud.volume.get(['snapshots', snapshot.id]).then(
        (reply) => reply.snapshot.status,
        () => 'gone',
      );
    await stack.until(async () => (await status()) === 'available');

    await expect(stack.world.down(stack.name)).rejects.toThrow(`snapshot ${stack.name}`);
    expect(stack.world.writes).toEqual([]);
    await snapshot.remove();
    await stack.until(async () => (await status()) === 'gone');
    await stack.finish();
  });
});

describe('an attachment', () => {
  const disks = { volume: volume(), spare: volume() };

  test('changes its volume in the same update as a resize', async () => {
    const stack = await startStack();
    await stack.up({ ...disks, server: server(), link: attachment('volume') });
    const id = await stack.idOf('server');

    await stack.up({ ...disks, server: server({ flavor: 'm1.micro' }), link: attachment('spare') });
    expect(await stack.server()).toMatchObject({
      id,
      status: 'ACTIVE',
      flavor: { original_name: 'm1.micro' },
      'os-extended-volumes:volumes_attached': [{ id: await stack.idOf('spare') }],
    });
    expect((await stack.volume()).status).toBe('available');
    await stack.finish();
  });

  test('waits for a task that someone else gave the server', async () => {
    const stack = await startStack();
    await stack.up({ ...disks, server: server() });
    const { id, image } = await stack.server();
    await stack.cloud.compute.post(['servers', id, 'action'], { rebuild: { imageRef: image.id } });
    await stack.up({ ...disks, server: server(), link: attachment('volume') });
    expect(serversOf(await stack.volume())).toEqual([id]);
    await stack.finish();
  });

  test('follows a replaced server, and a rollback brings it back', async () => {
    const stack = await startStack();
    await stack.up(attached());
    const old = await stack.idOf('server');
    const replaced = { ...attached(), server: server({ user_data: 'new' }) };

    await stack.rollBackFrom(replaced, 'link');
    expect(serversOf(await stack.volume())).toEqual([old]);

    stack.loseReplies();
    await stack.up(replaced);
    expect(await stack.idOf('server')).not.toBe(old);
    expect(serversOf(await stack.volume())).toEqual([await stack.idOf('server')]);
    await stack.finish();
  });

  test('can swap its volume with another, and be renamed', async () => {
    const stack = await startStack();
    const base = { ...disks, server: server() };
    const at = (name, letter) => attachment(name, { mountpoint: `/dev/sd${letter}` });
    const devices = async () => [
      (await stack.volume()).attachments[0].device,
      (await stack.volume('spare')).attachments[0].device,
    ];

    await stack.up({ ...base, first: at('volume', 'c'), second: at('spare', 'd') });
    await stack.up({ ...base, first: at('spare', 'c'), second: at('volume', 'd') });
    expect(await devices()).toEqual(['/dev/sdd', '/dev/sdc']);

    await stack.up({ ...base, renamed: at('spare', 'c'), second: at('volume', 'e') });
    expect(await devices()).toEqual(['/dev/sde', '/dev/sdc']);
    await stack.finish();
  });

  test('that someone took off is made again', async () => {
    const stack = await startStack();
    await stack.up(attached());
    const [id, disk] = [await stack.idOf('server'), await stack.idOf('volume')];
    await stack.cloud.compute.delete(['servers', id, 'os-volume_attachments', disk]);
    await stack.until(
      async () => (await stack.server())['os-extended-volumes:volumes_attached'].length === 0,
    );
    await stack.up(attached());
    expect(serversOf(await stack.volume())).toEqual([id]);
    await stack.finish();
  });
});

// The lab has no backup service, and its quotas and volume types are an administrator's to set.
describe.skipIf(onLab)('with quotas, volume types and backups', () => {
  const sandbox = { volumeTypes: [{ name: 'fast' }, { name: 'shared', multiattach: true }] };

  test('a volume that could not grow past the quota is kept', async () => {
    const stack = await startStack();
    await stack.up({ volume: volume() });
    const id = await stack.idOf('volume');
    const approve = () => stack.world.sandbox.setQuota('volume.gigabytes', 5);
    expect(await errorCodesOf(stack.up({ volume: volume({ size: 10 }) }, { approve }))).toEqual([
      'quota-exceeded',
    ]);

    await stack.up({ volume: volume() });
    expect(await stack.volume()).toMatchObject({ id, size: 1, status: 'available' });
    await stack.finish();
  });

  test('a volume in error is replaced', async () => {
    const stack = await startStack();
    stack.world.sandbox.failNext('volume');
    expect(await errorCodesOf(stack.up({ volume: volume() }))).toEqual(['volume-error']);
    expect((await stack.up({ volume: volume() })).actions).toEqual({ volume: 'replace' });
    await stack.finish();
  });

  test('a type that is taken away gives way to the default', async () => {
    const stack = await startStack({ sandbox });
    await stack.up({ volume: volume({ volume_type: 'fast' }) });
    const { id, volume_type } = await stack.volume();
    expect(volume_type).toBe('fast');
    await stack.up({ volume: volume() });
    expect(await stack.volume()).toMatchObject({ id, volume_type: '__DEFAULT__' });
    await stack.finish();
  });

  test('a volume of a multiattach type serves two servers', async () => {
    const stack = await startStack({ sandbox });
    const second = attachment('volume', { instance_uuid: ref('other') });
    await stack.up({ ...attached({ volume_type: 'shared' }), other: server(), second });
    expect(serversOf(await stack.volume())).toHaveLength(2);
    await stack.up({ ...attached({ volume_type: 'shared' }), other: server() });
    expect(serversOf(await stack.volume())).toEqual([await stack.idOf('server')]);
    await stack.finish();
  });

  test('a snapshot of the stack backs a volume up, and restores it in place', async () => {
    const stack = await startStack();
    const { world, name } = stack;
    await stack.up(attached({ metadata: { a: 'b' } }));
    const before = await stack.volume();
    await world.command((session) => snapshotStack(session, name, 'first', {}));
    await world.command((session) => restoreSnapshot(session, name, 'first', { approve() {} }));

    expect(world.writes.filter((write) => write.endsWith('/restore'))).toHaveLength(1);
    const after = await stack.volume();
    expect([after.id, serversOf(after), usersKeys(after)]).toEqual([
      before.id,
      serversOf(before),
      usersKeys(before),
    ]);
    await world.down(name);
    expect(world.sandbox.objects()).toEqual([]);
  });

  test('an update that overwrites a volume with a backup needs leave to lose data', async () => {
    const stack = await startStack();
    const { world, name } = stack;
    await stack.up({ volume: volume(), old: { ...volume(), deletion_policy: 'Snapshot' } });
    await stack.up({ volume: volume() });
    const backup = world.sandbox.objects().find(({ kind }) => kind === 'backup');
    const template = { resources: { volume: volume({ backup_id: backup.id }) } };

    expect(await errorCodesOf(world.up(name, template, { allowDataLoss: false }))).toEqual(['data-loss']);
    expect(world.writes).toEqual([]);
    expect((await world.up(name, template)).changes).toMatchObject([{ action: 'update', losesData: true }]);
  });

  test('the deletion policy Snapshot leaves a backup, from which a new volume can be made', async () => {
    const stack = await startStack();
    await stack.up({ volume: { ...volume({ size: 3 }), deletion_policy: 'Snapshot' } });
    await stack.up({});
    const [backup, ...rest] = stack.world.sandbox.objects();
    expect([backup.kind, rest]).toEqual(['backup', []]);

    await stack.up({ restored: volume({ backup_id: backup.id, size: undefined }) });
    expect(await stack.volume('restored')).toMatchObject({ size: 3, status: 'available' });
  });
});
