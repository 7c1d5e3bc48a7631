import type { ResourceType } from '../kit/index.ts';
import { accessKey, accessPolicy, user } from './access.ts';
import { deployedServer } from './deployed-server.ts';
import { softwareComponent, structuredConfig } from './software/configs.ts';
import { softwareDeployment, structuredDeployment } from './software/deployment.ts';
import { deploymentGroups } from './software/groups.ts';
import { cfnWaitCondition, waitCondition } from './waiting/conditions.ts';
import { cfnHandle, updateHandle, waitConditionHandle } from './waiting/handles.ts';
import { swiftSignal, swiftSignalHandle } from './waiting/swift-signal.ts';

export const types: readonly ResourceType[] = [
  accessKey,
  accessPolicy,
  cfnHandle,
  cfnWaitCondition,
  deployedServer,
  ...deploymentGroups,
  softwareComponent,
  softwareDeployment,
  structuredConfig,
  structuredDeployment,
  swiftSignal,
  swiftSignalHandle,
  updateHandle,
  user,
  waitCondition,
  waitConditionHandle,
];
