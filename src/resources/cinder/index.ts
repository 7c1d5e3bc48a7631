import type { ResourceType } from '../kit/index.ts';
import { volume } from './volume/index.ts';
import { volumeAttachment } from './volume-attachment.ts';

export const types: readonly ResourceType[] = [volume, volumeAttachment];
