import type { ResourceType } from '../kit/index.ts';
import { encryptedVolumeType } from './encrypted-volume-type.ts';
import { volume } from './volume/index.ts';
import { volumeAttachment } from './volume-attachment.ts';
import { volumeType } from './volume-type.ts';

export const types: readonly ResourceType[] = [encryptedVolumeType, volume, volumeAttachment, volumeType];
