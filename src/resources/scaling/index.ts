import type { ResourceType } from '../kit/index.ts';
import { launchConfiguration } from './launch-configuration.ts';

export const types: readonly ResourceType[] = [launchConfiguration];
