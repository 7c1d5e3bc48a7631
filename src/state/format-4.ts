import type { Plain, PlainObject } from '../document/index.ts';
import type { Intent, Phase, Progress } from './phase.ts';
import type { StackRequest } from './request.ts';
import type { Action, StatusReport } from './status.ts';
import type { StoredBase, StoredRecord } from './stored-record.ts';
import type { StoredValue } from './stored-value.ts';

/** A record as format 4 stored it. Its phase has to be worked out from Heat's status words. */
export interface Format4Record extends StatusReport {
  readonly key: string;
  readonly stackId: string;
  readonly name: string;
  readonly address: string;
  readonly type: string;
  readonly declaredType: string;
  readonly physicalName: string;
  readonly physicalId?: string;
  readonly intent?: Intent;
  readonly interrupted: boolean;
  readonly retired: boolean;
  readonly external: boolean;
  readonly isPlaceholder?: boolean;
  readonly bornIn: number;
  readonly properties: StoredValue;
  readonly attempts: readonly StoredValue[];
  readonly secretKeys: readonly string[];
  readonly wasImported?: boolean;
  readonly restoredKeys?: readonly string[];
  readonly names: Readonly<Record<string, string>>;
  readonly data?: Plain;
  readonly guestSecret: string;
  readonly notes?: PlainObject;
  readonly requires: readonly string[];
  readonly deletionPolicy: StoredBase['deletionPolicy'];
  readonly copyLabel?: string;
  readonly hooks: readonly string[];
  readonly createdAt: number;
  readonly updatedAt: number;
}

/** Format 4 marked a nested stack only by its type. This list is fixed: newer types cannot occur in it. */
const NESTED_TYPES = new Set([
  'template',
  'AWS::AutoScaling::AutoScalingGroup',
  'AWS::CloudFormation::Stack',
  'AWS::ElasticLoadBalancing::LoadBalancer',
  'OS::Heat::AutoScalingGroup',
  'OS::Heat::InstanceGroup',
  'OS::Heat::ResourceChain',
  'OS::Heat::ResourceGroup',
  'OS::Heat::SoftwareDeploymentGroup',
  'OS::Heat::Stack',
  'OS::Heat::StructuredDeploymentGroup',
]);

export function fromFormat4(old: Format4Record): StoredRecord {
  const { key, name, address, type, declaredType, physicalName, action, status, reason } = old;
  const base: StoredBase = {
    key,
    parentId: old.stackId,
    name,
    address,
    type,
    declaredType,
    physicalName,
    phase: phaseOf(old),
    role: old.retired ? 'replaced' : 'current',
    isUnhealthy: (action === 'CHECK' && status !== 'COMPLETE') || undefined,
    lastEvent: { action, status, reason, time: old.updatedAt },
    createdAt: old.createdAt,
    createdInRun: old.bornIn,
    properties: old.properties,
    secrecy: old.secretKeys.map((property) => [property]),
    mayLackMarks: true,
    names: old.names,
    data: old.data,
    requires: old.requires,
    deletionPolicy: old.deletionPolicy,
    hooks: old.hooks,
  };
  if (NESTED_TYPES.has(type)) return { ...base, kind: 'stack', isPlaceholder: old.isPlaceholder };

  const { attempts, restoredKeys, copyLabel, guestSecret, notes } = old;
  const ownership = old.external ? 'external' : old.wasImported ? 'imported' : 'created';
  return { ...base, kind: 'object', ownership, attempts, restoredKeys, copyLabel, guestSecret, notes };
}

function phaseOf({ physicalId: id, intent, action, status, interrupted }: Format4Record): Phase {
  const ended = interrupted ? 'interrupted' : 'failed';
  const progress: Progress = status === 'IN_PROGRESS' ? 'running' : ended;
  if (id === undefined) {
    return action === 'INIT' ? { is: 'new' } : { is: 'creating', progress, ...(intent && { intent }) };
  }
  if (action === 'DELETE') return { is: 'deleting', id, progress };
  if (status === 'COMPLETE' || action === 'CHECK')
    return { is: action === 'SUSPEND' ? 'suspended' : 'ready', id };
  if (action === 'CREATE') return { is: 'incomplete', id, progress };
  if (action === 'SUSPEND') return { is: 'suspending', id, progress };
  return { is: action === 'RESUME' ? 'resuming' : 'updating', id, progress };
}

/** A job as format 4 stored it, with the request's fields among its own. */
export type Format4Job = {
  readonly id: string;
  readonly acceptedAt: number;
  readonly timeoutMinutes?: number;
} & (
  | {
      readonly kind: 'CREATE' | 'UPDATE' | 'ADOPT';
      readonly tags: readonly string[];
      readonly rollback: boolean;
    }
  | { readonly kind: 'DELETE' | 'ROLLBACK' | 'CHECK' | 'SUSPEND' | 'RESUME' | 'adjust' }
  | { readonly kind: 'SNAPSHOT'; readonly snapshotId: string; readonly name: string }
  | { readonly kind: 'RESTORE' | 'discard-snapshot'; readonly snapshotId: string }
  | { readonly kind: 'cancel'; readonly action: Action }
  | { readonly kind: 'delete-nested'; readonly ownerKey: string }
);

const PLAIN_REQUESTS = {
  DELETE: 'destroy',
  ROLLBACK: 'rollback',
  CHECK: 'check',
  SUSPEND: 'suspend',
  RESUME: 'resume',
  adjust: 'scale',
} as const;

export function requestInFormat4(job: Format4Job): StackRequest {
  switch (job.kind) {
    case 'CREATE':
    case 'UPDATE':
    case 'ADOPT':
      return { kind: 'apply', action: job.kind, tags: job.tags, rollback: job.rollback };
    case 'SNAPSHOT':
      return { kind: 'snapshot', id: job.snapshotId, name: job.name };
    case 'RESTORE':
      return { kind: 'restore', snapshot: job.snapshotId };
    case 'discard-snapshot':
      return { kind: 'delete-snapshot', snapshot: job.snapshotId };
    case 'cancel':
      return { kind: 'cancel', action: job.action };
    case 'delete-nested':
      return { kind: 'destroy-nested', key: job.ownerKey };
    default:
      return { kind: PLAIN_REQUESTS[job.kind] };
  }
}
