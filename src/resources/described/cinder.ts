import { describeResource, p, type ResourceType } from '../kit/index.ts';
import { checkQuota } from './checks.ts';
import { quotaLimit } from './common.ts';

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

export const types: readonly ResourceType[] = [qosAssociation, qosSpecs, quota];
