import { defineQuota, type ResourceType } from '../kit/index.ts';
import { flavor } from './flavor.ts';
import { floatingIp, floatingIpAssociation } from './floating-ip.ts';
import { hostAggregate } from './host-aggregate.ts';
import { keyPair } from './key-pair.ts';
import { server } from './server/index.ts';
import { serverGroup } from './server-group.ts';

const INJECTION_LIMITS = ['injected_files', 'injected_file_content_bytes', 'injected_file_path_bytes'];

const quota = defineQuota({
  type: 'OS::Nova::Quota',
  doc: "A project's limits on servers, cores, memory and the like.",
  service: 'compute',
  route: ['os-quota-sets'],
  key: 'quota_set',
  limits: [
    ...[
      'cores',
      'fixed_ips',
      'floating_ips',
      'instances',
      ...INJECTION_LIMITS,
      'key_pairs',
      'metadata_items',
      'ram',
    ],
    ...['security_groups', 'security_group_rules', 'server_groups', 'server_group_members'],
  ],
  deprecatedLimits: INJECTION_LIMITS,
});

export const types: readonly ResourceType[] = [
  server,
  keyPair,
  serverGroup,
  flavor,
  hostAggregate,
  floatingIp,
  floatingIpAssociation,
  quota,
];
