import { compareText, type Dict, dict, EMPTY_DICT } from '../../../document/index.ts';
import type { Software, StoredConfig } from '../../kit/index.ts';

export const DEPLOYMENT_TYPES = ['OS::Heat::SoftwareDeployment', 'OS::Heat::StructuredDeployment'] as const;

export function wholeSeconds(milliseconds: number): string {
  return `${new Date(milliseconds).toISOString().slice(0, 19)}Z`;
}

/** A config as guests' agents and the API show it. */
export function showConfig(stored: StoredConfig): Dict {
  const { id, name, group, createdAt, config, inputs = [], outputs = [] } = stored;
  const options = stored.options ?? EMPTY_DICT;
  return dict({ id, name, group, creation_time: wholeSeconds(createdAt), config, inputs, outputs, options });
}

/** The configs of a server's deployments, in the order in which its agent applies them. */
export async function deploymentsMetadata(software: Software, serverId: string): Promise<Dict[]> {
  const configs = await software.deployedConfigs(serverId);
  return configs.sort((left, right) => compareText(left.name ?? '', right.name ?? '')).map(showConfig);
}
