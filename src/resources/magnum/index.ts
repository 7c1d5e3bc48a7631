import type { ResourceType } from '../kit/index.ts';
import { cluster } from './cluster.ts';
import { clusterTemplate } from './cluster-template.ts';

const bayModel: ResourceType = {
  ...clusterTemplate,
  type: 'OS::Magnum::BayModel',
  doc: 'The old name of OS::Magnum::ClusterTemplate.',
  support: 'hidden',
  sameAs: clusterTemplate.type,
};

export const types: readonly ResourceType[] = [cluster, clusterTemplate, bayModel];
