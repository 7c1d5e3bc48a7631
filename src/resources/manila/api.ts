import { Collection, type OpenObject } from '../kit/index.ts';

const DETAILED = { listsInDetail: true };

export const shares = new Collection<OpenObject>('share', ['shares'], 'share', 'shares', {
  ...DETAILED,
  updateNames: { name: 'display_name', description: 'display_description' },
});
export const snapshots = new Collection<OpenObject>('share', ['snapshots'], 'snapshot');
export const shareNetworks = new Collection<OpenObject>(
  'share',
  ['share-networks'],
  'share_network',
  'share_networks',
  DETAILED,
);
export const securityServices = new Collection<OpenObject>(
  'share',
  ['security-services'],
  'security_service',
  'security_services',
  DETAILED,
);
export const shareTypes = new Collection<OpenObject>('share', ['types'], 'share_type');
