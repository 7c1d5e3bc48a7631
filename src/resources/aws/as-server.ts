import type { Plain, PlainObject } from '../../document/index.ts';
import type { Nic } from '../nova/server/nic.ts';
import type { InstanceProps } from './instance-schema.ts';

/** An instance in the terms of OS::Nova::Server, whose handlers do the work. */
export function asServer(props: InstanceProps): object {
  const { SecurityGroups = [], SecurityGroupIds = [], Tags = [] } = props;
  return {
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

/** Reads one entry of `NetworkInterfaces`. Returns `undefined` if the entry names no port. */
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

/** Nova's scheduler hints. A key that is given twice gets a list of values. */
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
