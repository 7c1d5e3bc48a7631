import { custom, describeResource, oneOf, p, pattern, type ResourceType, range } from '../kit/index.ts';
import { isSet } from './checks.ts';
import { keyAndValue } from './common.ts';

const eip = describeResource({
  type: 'AWS::EC2::EIP',
  doc: 'A floating IP, attached to an instance if one is named.',
  properties: {
    Domain: p.string({ constraints: [oneOf('vpc')], support: 'deprecated' }),
    InstanceId: p.string({ onChange: 'update', constraints: [custom('nova.server')] }),
  },
  attributes: { AllocationId: { type: 'string' } },
});

const eipAssociation = describeResource({
  type: 'AWS::EC2::EIPAssociation',
  doc: 'Attaches a floating IP to an instance or an interface.',
  properties: {
    InstanceId: p.string({ onChange: 'update', constraints: [custom('nova.server')] }),
    EIP: p.string({ onChange: 'update', constraints: [custom('ip_addr')] }),
    AllocationId: p.string({ onChange: 'update' }),
    NetworkInterfaceId: p.string({ onChange: 'update' }),
  },
  check({ EIP, AllocationId, InstanceId, NetworkInterfaceId }, report) {
    if ((isSet(EIP) && isSet(AllocationId)) || (!EIP && !AllocationId)) {
      report([], 'Give exactly one of "EIP" and "AllocationId".');
    } else if (isSet(EIP) && !InstanceId) {
      report(['EIP'], '"EIP" needs an "InstanceId".');
    } else if (!InstanceId && !NetworkInterfaceId) {
      report([], 'Give "InstanceId" or "NetworkInterfaceId".');
    }
  },
});

const volume = describeResource({
  type: 'AWS::EC2::Volume',
  doc: "A Cinder volume, described in EC2's terms.",
  properties: {
    AvailabilityZone: p.string({ required: true, onChange: 'refuse' }),
    Size: p.integer({ onChange: 'refuse', constraints: [range(1)] }),
    SnapshotId: p.string({ onChange: 'refuse', constraints: [custom('cinder.backup')] }),
    Tags: p.listOf(keyAndValue, { onChange: 'refuse' }),
  },
});

const volumeAttachment = describeResource({
  type: 'AWS::EC2::VolumeAttachment',
  doc: 'Attaches a volume to an instance.',
  properties: {
    InstanceId: p.string({ required: true, onChange: 'refuse', constraints: [custom('nova.server')] }),
    VolumeId: p.string({ required: true, onChange: 'refuse', constraints: [custom('cinder.volume')] }),
    Device: p.string({ required: true, onChange: 'refuse', constraints: [pattern('/dev/vd[b-z]')] }),
  },
});

export const types: readonly ResourceType[] = [eip, eipAssociation, volume, volumeAttachment];
