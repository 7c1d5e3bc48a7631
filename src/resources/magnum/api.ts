import { Collection, type OpenObject } from '../kit/index.ts';

export interface Cluster extends OpenObject {
  readonly status: string;
  readonly status_reason?: string | null;
  readonly cluster_template_id: string;
  readonly fixed_network?: string | null;
  readonly fixed_subnet?: string | null;
}

const STYLE = { bare: true, idField: 'uuid', unfiltered: true, updatesWith: 'json-patch' } as const;

export const clusters = new Collection<Cluster>('containerInfra', ['clusters'], 'cluster', 'clusters', {
  ...STYLE,
  listsInDetail: true,
});
export const clusterTemplates = new Collection<OpenObject>(
  'containerInfra',
  ['clustertemplates'],
  'cluster_template',
  'clustertemplates',
  STYLE,
);
