import type { ResourceType } from '../kit/index.ts';
import { heatGroup } from './heat-group.ts';
import { awsGroup, instanceGroup } from './instance-groups.ts';
import { launchConfiguration } from './launch-configuration.ts';
import { awsPolicy, heatPolicy } from './policies.ts';

export const types: readonly ResourceType[] = [
  awsGroup,
  awsPolicy,
  heatGroup,
  heatPolicy,
  instanceGroup,
  launchConfiguration,
];
