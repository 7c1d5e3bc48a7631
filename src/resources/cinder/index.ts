import { defineQuota, type ResourceType } from '../kit/index.ts';
import { encryptedVolumeType } from './encrypted-volume-type.ts';
import { qosAssociation, qosSpecs } from './qos.ts';
import { volume } from './volume/index.ts';
import { volumeAttachment } from './volume-attachment.ts';
import { volumeType } from './volume-type.ts';

const quota = defineQuota({
  type: 'OS::Cinder::Quota',
  doc: "A project's limits on volumes, snapshots and backups.",
  service: 'volume',
  route: ['os-quota-sets'],
  key: 'quota_set',
  // With validation on, Cinder refuses a limit below what is in use.
  query: { skip_validation: false },
  limits: ['gigabytes', 'volumes', 'backups', 'backup_gigabytes', 'snapshots'],
});

export const types: readonly ResourceType[] = [
  volume,
  volumeAttachment,
  volumeType,
  encryptedVolumeType,
  qosSpecs,
  qosAssociation,
  quota,
];
