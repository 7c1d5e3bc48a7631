import type { ResourceType } from '../kit/index.ts';
import { cfnStack } from './cfn-stack.ts';
import { cloudConfig } from './cloud-config.ts';
import { delay } from './delay.ts';
import { multipartMime } from './multipart-mime.ts';
import { none } from './none.ts';
import { randomString } from './random-string.ts';
import { resourceChain } from './resource-chain.ts';
import { resourceGroup } from './resource-group/index.ts';
import { softwareConfig } from './software-config.ts';
import { stack } from './stack.ts';
import { testResource } from './test-resource.ts';
import { value } from './value.ts';

export { remoteStack } from './remote-stack.ts';
export { templateResource } from './template-resource.ts';

export const types: readonly ResourceType[] = [
  cfnStack,
  cloudConfig,
  delay,
  multipartMime,
  none,
  randomString,
  resourceChain,
  resourceGroup,
  softwareConfig,
  stack,
  testResource,
  value,
];
