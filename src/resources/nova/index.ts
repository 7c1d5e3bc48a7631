import type { ResourceType } from '../kit/index.ts';
import { keyPair } from './key-pair.ts';
import { server } from './server/index.ts';
import { serverGroup } from './server-group.ts';

export const types: readonly ResourceType[] = [keyPair, server, serverGroup];
