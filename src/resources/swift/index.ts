import type { ResourceType } from '../kit/index.ts';
import { container } from './container.ts';

export const types: readonly ResourceType[] = [container];
