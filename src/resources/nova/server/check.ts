import { refuseZaqarQueue, warnOfIdleSwiftData } from '../../guest/transport/collecting.ts';
import { isTooLong, TOO_LONG } from '../../guest/user-data.ts';
import type { Report } from '../../kit/index.ts';
import { bootsFromVolume, isBootDevice } from './block-devices.ts';
import { collects } from './guest.ts';
import type { Nic } from './nic.ts';
import type { ServerProps } from './schema.ts';

type Key = keyof ServerProps;

export function check(props: ServerProps, report: Report, given: (key: Key) => boolean, warn: Report): void {
  warnOfIdleProperties(props, warn);
  warnOfIdleSwiftData(props, warn);
  checkDevices(props, report);
  if (!given('image') && !bootsFromVolume(props)) report([], NOTHING_TO_BOOT, BOOT_HINT);

  const nics = props.networks ?? [];
  for (const [index, nic] of nics.entries()) {
    const problem = nicProblem(nic, nics.length);
    if (problem) report(['networks', index], problem);
  }
  if (props.security_groups.length > 0 && nics.some(({ port }) => port !== undefined)) {
    const message = 'A server that is given a "port" cannot have "security_groups".';
    report(['security_groups'], message, 'Put the groups on the port.');
  }
}

/** Warns of the properties that have no effect, in Heat or here. */
function warnOfIdleProperties(props: ServerProps, warn: Report): void {
  const { admin_user, user_data, user_data_format, software_config_transport, networks = [] } = props;
  if (admin_user) warn(['admin_user'], '"admin_user" has no effect.', 'Name the user in a cloud-config.');
  if (user_data_format === 'HEAT_CFNTOOLS' && user_data.startsWith('#cloud-config')) {
    const message = 'The format HEAT_CFNTOOLS runs only scripts, so this cloud-config has no effect.';
    warn(['user_data'], message, 'Add "user_data_format: RAW".');
  }
  if (user_data_format !== 'SOFTWARE_CONFIG' && software_config_transport !== 'POLL_SERVER_CFN') {
    warn(['software_config_transport'], 'A transport has no effect unless the format is SOFTWARE_CONFIG.');
  }
  for (const [index, { port, port_extra_properties }] of networks.entries()) {
    if (!port || !port_extra_properties) continue;
    const message = '"port_extra_properties" has no effect on a "port" that exists.';
    warn(['networks', index, 'port_extra_properties'], message, 'Set them on the port.');
  }
}

const NOTHING_TO_BOOT = 'The server has nothing to boot from.';
const BOOT_HINT = 'Give it an "image", or a block device with "boot_index: 0".';

function checkDevices(props: ServerProps, report: Report): void {
  const { image, block_device_mapping: legacy = [], block_device_mapping_v2: devices = [] } = props;
  if (legacy.length > 0 && devices.length > 0) {
    report(['block_device_mapping'], 'Give "block_device_mapping" or "block_device_mapping_v2", not both.');
  }
  for (const [index, { volume_id, snapshot_id }] of legacy.entries()) {
    if (countGiven(volume_id, snapshot_id) === 1) continue;
    report(['block_device_mapping', index], 'A device needs exactly one of "volume_id" and "snapshot_id".');
  }
  for (const [index, device] of devices.entries()) {
    const ephemeral = device.ephemeral_size ?? device.ephemeral_format;
    if (countGiven(device.volume_id, device.snapshot_id, device.image, device.swap_size, ephemeral) === 1) {
      continue;
    }
    report(
      ['block_device_mapping_v2', index],
      'A device needs exactly one of "volume_id", "snapshot_id", "image", "swap_size" and an ephemeral disk.',
    );
  }
  if (countGiven(image, ...devices.filter(isBootDevice)) > 1) {
    const hint = 'Give "boot_index: -1" to each device that is not the boot disk.';
    report(['block_device_mapping_v2'], 'The server has more than one disk to boot from.', hint);
  }
}

function nicProblem(nic: Nic, count: number): string | undefined {
  if (nic.allocate_network) {
    const isAlone = count === 1 && countGiven(...Object.values(nic)) === 1;
    return isAlone ? undefined : '"allocate_network" must be the only thing in "networks".';
  }
  if (countGiven(nic.network, nic.subnet, nic.port) === 0) {
    return 'An interface needs one of "network", "subnet", "port" and "allocate_network".';
  }
  if (nic.port && nic.fixed_ip)
    return 'An interface with a "port" cannot have a "fixed_ip": the port has it.';
  if (nic.floating_ip !== undefined && !nic.port && !nic.subnet) {
    return 'An interface with a "floating_ip" needs a "subnet" or a "port".';
  }
  return undefined;
}

function countGiven(...values: readonly unknown[]): number {
  return values.filter((value) => value !== undefined).length;
}

/** Finds properties that pass Heat's validation, but cannot be deployed. */
export function undeployable(props: ServerProps): { key: Key; reason: string } | undefined {
  if (!props.image && !bootsFromVolume(props)) {
    return { key: 'image', reason: `${NOTHING_TO_BOOT} ${BOOT_HINT}` };
  }
  const queue = collects(props) && refuseZaqarQueue(props);
  if (queue) return queue;
  if (isTooLong(props.user_data)) return { key: 'user_data', reason: TOO_LONG };
  if (props.personality.size > 0 && props.block_device_mapping_v2?.some(({ volume_type }) => volume_type)) {
    return {
      key: 'personality',
      reason: 'No version of Nova takes both "personality" and a device\'s "volume_type".',
    };
  }
  const reason = props.networks?.map(whyUndeployable).find(Boolean);
  return reason ? { key: 'networks', reason } : undefined;
}

function whyUndeployable({ port, subnet, fixed_ip, port_extra_properties: extras }: Nic): string | undefined {
  if (!extras || port) return undefined;
  if (extras.no_fixed_ips && (subnet || fixed_ip)) {
    return 'An interface with "no_fixed_ips" cannot have a "subnet" or a "fixed_ip".';
  }
  if ('name' in extras.value_specs || 'description' in extras.value_specs) {
    return 'Hearth knows the ports that it makes by their name and description. Use an OS::Neutron::Port.';
  }
  return undefined;
}
