import { fail, type PlainObject } from '../../../document/index.ts';
import { type Cloud, unlessMissing } from '../../../openstack/index.ts';
import type { Context, Instance } from '../../kit/index.ts';
import { settledVolume } from '../api.ts';
import type { VolumeProps } from './schema.ts';

// A stack's snapshot of a volume is a backup, because a Cinder snapshot cannot outlive its volume.

interface Backup {
  readonly id: string;
  readonly status: string;
  readonly size: number;
  readonly fail_reason: string | null;
}

export async function take(
  context: Context,
  { id }: Instance<unknown, unknown>,
  label: string,
): Promise<PlainObject> {
  const { cloud } = context;
  await settledVolume(context, id);
  if (!(await findBackup(cloud, label))) {
    await cloud.volume.post(['backups'], { backup: { volume_id: id, name: label, force: true } });
  }
  const backup = await settledBackup(context, label);
  if (backup?.status !== 'available') {
    const reason = backup?.fail_reason ?? 'it gave no reason.';
    fail('snapshot-failed', `Cinder could not back up the volume ${id}: ${reason}`);
  }
  await settledVolume(context, id);
  return { backup: backup.id };
}

export function restore(saved: PlainObject): Partial<VolumeProps> {
  return { backup_id: String(saved.backup) };
}

export function fromHeat({ backup_id: backup }: PlainObject): PlainObject | undefined {
  return backup ? { backup } : undefined;
}

export async function discard(context: Context, label: string, saved?: PlainObject): Promise<void> {
  const backup = await settledBackup(context, label, saved);
  if (!backup) return;
  await unlessMissing(context.cloud.volume.delete(['backups', backup.id]));
  const left = await settledBackup(context, label, saved);
  if (left) fail('volume-error', `Cinder could not delete the backup ${left.id}: it is ${left.status}.`);
}

export async function backupSize(cloud: Cloud, id: string): Promise<number> {
  return (await cloud.volume.get<{ backup: Backup }>(['backups', id])).backup.size;
}

async function settledBackup(
  context: Context,
  name: string,
  saved?: PlainObject,
): Promise<Backup | undefined> {
  const { backup } = await context.waitFor('Cinder to finish its work on the backup', async () => {
    const backup = await (saved
      ? fetchBackup(context.cloud, String(saved.backup))
      : findBackup(context.cloud, name));
    return !['creating', 'restoring', 'deleting'].includes(backup?.status ?? '') && { backup };
  });
  return backup;
}

async function fetchBackup(cloud: Cloud, id: string): Promise<Backup | undefined> {
  return (await unlessMissing(cloud.volume.get<{ backup: Backup }>(['backups', id])))?.backup;
}

async function findBackup(cloud: Cloud, name: string): Promise<Backup | undefined> {
  return (await cloud.volume.list<Backup>(['backups', 'detail'], 'backups', { query: { name } }))[0];
}
