import { isDeepStrictEqual } from 'node:util';
import { EMPTY_DICT, type Plain, type PlainObject } from '../../document/index.ts';
import { type AnyProps, type Instance, normaliseFields, toProps, type Update } from '../kit/index.ts';
import type { Nic } from '../nova/server/nic.ts';
import { properties as serverSchema } from '../nova/server/schema.ts';
import type { InstanceProps } from './instance-schema.ts';

/** An instance in the terms of OS::Nova::Server, whose handlers do the work. */
export function asServer(props: InstanceProps): AnyProps {
  const { SecurityGroups = [], SecurityGroupIds = [], Tags = [] } = props;
  return {
    ...toProps(serverSchema, normaliseFields(serverSchema, EMPTY_DICT).values),
    image: props.ImageId,
    flavor: props.InstanceType,
    key_name: props.KeyName,
    availability_zone: props.AvailabilityZone,
    security_groups: [...new Set([...SecurityGroups, ...SecurityGroupIds])],
    networks: interfacesOf(props),
    metadata: new Map(Tags.map(({ Key, Value }) => [Key, Value])),
    scheduler_hints: hintsOf(props),
    user_data: props.UserData ?? '',
    block_device_mapping: disksOf(props),
  };
}

export function selfAsServer(self: Instance<InstanceProps, unknown>): Instance<AnyProps, unknown> {
  return { ...self, props: asServer(self.props), forms: self.forms.map(asServer) };
}

export function updateAsServer(update: Instance<InstanceProps, unknown>): Update<AnyProps, unknown> {
  const self = selfAsServer(update);
  const differs = (key: string): boolean =>
    self.forms.some((form) => !isDeepStrictEqual(form[key], self.props[key]));
  return { ...self, changed: (...keys) => keys.some(differs) };
}

/** `undefined` if the entry names no port. */
export function readInterface(entry: Plain): { port: string; index: number } | undefined {
  const fields = (typeof entry === 'string' ? { NetworkInterfaceId: entry } : (entry ?? {})) as PlainObject;
  const port = fields.NetworkInterfaceId;
  return typeof port === 'string' ? { port, index: Number(fields.DeviceIndex ?? 0) } : undefined;
}

function interfacesOf({ NetworkInterfaces = [], SubnetId }: InstanceProps): Nic[] | undefined {
  if (NetworkInterfaces.length === 0) return SubnetId ? [{ subnet: SubnetId }] : undefined;
  return NetworkInterfaces.flatMap((entry) => readInterface(entry) ?? [])
    .sort((left, right) => left.index - right.index)
    .map(({ port }) => ({ port }));
}

/** A key that is given twice gets a list. */
function hintsOf({ NovaSchedulerHints: hints }: InstanceProps): object | undefined {
  const entries = hints?.map(({ Key }) => {
    const values = hints.filter((hint) => hint.Key === Key).map(({ Value }) => Value);
    return [Key, values.length > 1 ? values : values[0]];
  });
  return entries && Object.fromEntries(entries);
}

function disksOf({ Volumes, BlockDeviceMappings = [] }: InstanceProps): object[] {
  return [
    ...BlockDeviceMappings.map(({ DeviceName, Ebs }) => ({
      device_name: DeviceName,
      snapshot_id: Ebs?.SnapshotId,
      volume_size: Number(Ebs?.VolumeSize) || undefined,
      delete_on_termination: Ebs?.DeleteOnTermination,
    })),
    ...Volumes.map(({ Device, VolumeId }) => ({ device_name: Device, volume_id: VolumeId })),
  ];
}
