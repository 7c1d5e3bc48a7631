import type { ResourceType } from '../kit/index.ts';
import { instance } from './instance.ts';

export { blockDeviceMappings, checkBlockDevices } from './block-devices.ts';

export const types: readonly ResourceType[] = [instance];
