import { custom, describeResource, oneOf, p, type ResourceType } from '../kit/index.ts';
import { checkQuota } from './checks.ts';
import { quotaLimit } from './common.ts';

const encryptedVolumeType = describeResource({
  type: 'OS::Cinder::EncryptedVolumeType',
  doc: 'Has the volumes of one type encrypted.',
  properties: {
    provider: p.string({ required: true, onChange: 'update' }),
    control_location: p.string({
      default: 'front-end',
      onChange: 'update',
      constraints: [oneOf('front-end', 'back-end')],
    }),
    cipher: p.string({ onChange: 'update', constraints: [oneOf('aes-xts-plain64', 'aes-cbc-essiv')] }),
    key_size: p.integer({ onChange: 'update' }),
    volume_type: p.string({ required: true, constraints: [custom('cinder.vtype')] }),
  },
});

const qosAssociation = describeResource({
  type: 'OS::Cinder::QoSAssociation',
  doc: 'Applies QoS specs to volume types.',
  properties: {
    qos_specs: p.ref('cinder.qos_specs', { required: true }),
    volume_types: p.listOf(p.ref('cinder.vtype'), { required: true, onChange: 'update' }),
  },
});

const qosSpecs = describeResource({
  type: 'OS::Cinder::QoSSpecs',
  doc: 'A named set of performance limits for volumes.',
  properties: {
    name: p.string(),
    specs: p.map({ required: true, onChange: 'update' }),
  },
});

const quota = describeResource({
  type: 'OS::Cinder::Quota',
  doc: "A project's limits on volumes, snapshots and backups.",
  properties: {
    project: p.ref('keystone.project', { required: true }),
    gigabytes: quotaLimit,
    volumes: quotaLimit,
    backups: quotaLimit,
    backup_gigabytes: quotaLimit,
    snapshots: quotaLimit,
  },
  check: checkQuota,
});

const volumeType = describeResource({
  type: 'OS::Cinder::VolumeType',
  doc: 'A kind of volume that users can ask for.',
  properties: {
    name: p.string({ required: true, onChange: 'update' }),
    metadata: p.map({ onChange: 'update' }),
    is_public: p.boolean({ default: true, onChange: 'update' }),
    description: p.string({ onChange: 'update' }),
    projects: p.listOf(p.string({ constraints: [custom('keystone.project')] }), {
      default: [],
      onChange: 'update',
    }),
  },
  check({ is_public, projects }, report) {
    if (is_public && projects.length > 0) {
      report(['projects'], 'Only a private type can list "projects".', 'Set "is_public" to false.');
    }
  },
});

export const types: readonly ResourceType[] = [
  encryptedVolumeType,
  qosAssociation,
  qosSpecs,
  quota,
  volumeType,
];
