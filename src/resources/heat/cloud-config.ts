import { type Dict, toYaml } from '../../document/index.ts';
import { defineResource, p } from '../kit/index.ts';
import { UNGROUPED } from './software-config.ts';

export const cloudConfig = defineResource({
  type: 'OS::Heat::CloudConfig',
  doc: 'A cloud-init configuration, written as a map.',
  properties: { cloud_config: p.dict() },
  attributes: {
    config: { type: 'string', stored: ({ props }) => render(props.cloud_config) },
  },

  software: { softwareConfig: ({ props }) => ({ group: UNGROUPED, config: render(props.cloud_config) }) },
});

function render(config: Dict | undefined): string {
  return `#cloud-config\n${config ? toYaml(config, { sortKeys: true }) : 'null\n'}`;
}
