/** How to handle an error that is caused by an object's state, and not by a bad request. */
export interface Conflict {
  /**
   * Why a retry may succeed. `in-use`: another object holds this one, and may never release it. `working`:
   * the cloud is changing the object, and will finish by itself. Absent if a person must step in.
   */
  readonly busy?: 'in-use' | 'working';
  readonly hint?: string;
}

interface Rule extends Conflict {
  readonly status: number;
  /** Matches the fault's name, or else its message. Only Neutron gives each conflict a name of its own. */
  readonly pattern: RegExp;
}

/** The volume statuses that end by themselves. `reserved` is not one: a shelved server's volume stays reserved. */
export const WORKING_VOLUME_STATUSES: readonly string[] = [
  'creating',
  'downloading',
  'uploading',
  'attaching',
  'detaching',
  'extending',
  'retyping',
  'backing-up',
  'restoring-backup',
  'maintenance',
  'deleting',
];

/** Neutron's faults for an object in use. Its other conflicts, such as a taken address, are not worth a retry. */
const NEUTRON_IN_USE = [
  'AddressScopeInUse',
  'ExternalNetworkInUse',
  'GatewayIpInUse',
  'NetworkInUse',
  'ParentPortInUse',
  'PortInUse',
  'PortInUseAsSubPort',
  'PortInUseAsTrunkParent',
  'QosPolicyInUse',
  'RbacPolicyInUse',
  'RouterExternalGatewayInUseByFloatingIp',
  'RouterInterfaceInUseByFloatingIP',
  'RouterInterfaceInUseByRoute',
  'RouterInUse',
  'SecurityGroupInUse',
  'SegmentInUse',
  'SubnetInUse',
  'SubnetPoolInUse',
  'TrunkInUse',
  'TrunkPortInUse',
];

/** Matches the several wordings in which Cinder and Nova say that a volume has one of `statuses`. */
function currentStatus(statuses: readonly string[]): RegExp {
  return new RegExp(`must be .*(status is:?|currently(?: in)?|, not) ["']?(${statuses.join('|')})\\b`, 'i');
}

/** The first rule that matches an error applies. An error that matches none is not retried. */
const RULES: readonly Rule[] = [
  // Nova
  { status: 409, pattern: /^Instance \S+ is locked/, hint: 'Unlock it with "openstack server unlock".' },
  { status: 409, pattern: /vm_state shelved/, hint: 'Bring it back with "openstack server unshelve".' },
  { status: 409, pattern: /vm_state rescued/, hint: 'End the rescue with "openstack server unrescue".' },
  { status: 409, pattern: /vm_state paused/, hint: 'Unpause it with "openstack server unpause".' },
  { status: 409, pattern: /vm_state suspended/, hint: 'Resume it with "openstack server resume".' },
  { status: 409, pattern: /vm_state stopped/, hint: 'Start it with "openstack server start".' },
  { status: 409, pattern: /task_state|vm_state building|is not ready/, busy: 'working' },
  {
    status: 409,
    pattern: /vm_state resized/,
    busy: 'in-use',
    hint: 'End the resize with "openstack server resize confirm" or "revert".',
  },
  { status: 409, pattern: /is still in use|Service is unavailable at this time/, busy: 'in-use' },

  // Cinder
  { status: 400, pattern: currentStatus(WORKING_VOLUME_STATUSES), busy: 'working' },
  { status: 400, pattern: currentStatus(['reserved']), busy: 'in-use' },
  // Cinder's error for a delete or a retype lists every possible cause, without saying which one applies.
  {
    status: 400,
    pattern: /must not be migrating|status must be available or in-use, must not/,
    busy: 'in-use',
  },

  // Neutron
  { status: 409, pattern: new RegExp(`^(${NEUTRON_IN_USE.join('|')})$`), busy: 'in-use' },
  { status: 400, pattern: /Subnet pool has existing allocations/, busy: 'in-use' },

  // Designate: a stack's zones have no dependency on each other, and are deleted side by side.
  { status: 400, pattern: /delete any subzones/, busy: 'in-use' },

  // VPNaaS changes nothing that its agent has yet to set up.
  { status: 400, pattern: /^VPNStateInvalidToUpdate$/, busy: 'in-use' },

  // Manila
  {
    status: 403,
    pattern: /used by share servers|Share network is used|with share server associated/,
    hint: 'A share server fixes these settings. Give the resource another name, to make a new one for new shares.',
  },

  // Magnum cannot show a cluster while its conductor is making or deleting the cluster's node groups.
  { status: 400, pattern: /attribute master_count\. Value: '0'/, busy: 'working' },

  // Octavia calls a load balancer in ERROR immutable too.
  { status: 409, pattern: /state PENDING_/, busy: 'working' },
  { status: 409, pattern: /is immutable/, busy: 'in-use' },
];

export function conflictOf(status: number, fault: string | undefined, message: string): Conflict {
  const matches = ({ pattern }: Rule): boolean => pattern.test(fault ?? '') || pattern.test(message);
  return RULES.find((rule) => rule.status === status && matches(rule)) ?? {};
}
