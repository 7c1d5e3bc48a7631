import type { ResourceType } from '../kit/index.ts';
import { securityService } from './security-service.ts';
import { share } from './share.ts';
import { shareNetwork } from './share-network.ts';
import { shareType } from './share-type.ts';

export const types: readonly ResourceType[] = [securityService, share, shareNetwork, shareType];
