import type { ResourceType } from '../kit/index.ts';
import { retired } from './retired.ts';

const haRestarter = retired(
  'OS::Heat::HARestarter',
  'Retired, and does nothing. Mark the resource unhealthy and update the stack instead.',
);

export const types: readonly ResourceType[] = [haRestarter];
