import type { ResourceType } from '../kit/index.ts';
import { certificateContainer, genericContainer, rsaContainer } from './containers.ts';
import { order } from './order.ts';
import { secret } from './secret.ts';

export const types: readonly ResourceType[] = [
  secret,
  order,
  genericContainer,
  certificateContainer,
  rsaContainer,
];
