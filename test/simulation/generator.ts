import { containers, elasticBlocks, oldRouting, vpc } from './aws-parts.ts';
import { balancing } from './balancing-parts.ts';
import { Builder, type Part } from './builder.ts';
import {
  firewall,
  floating,
  guests,
  nesting,
  networking,
  plain,
  ports,
  scaling,
  servers,
  storage,
  trunking,
} from './core-parts.ts';
import { bootVolumes, leftovers, nestedDisks, purgedContainer, savedKey } from './data-parts.ts';
import { access, software, waiting } from './guest-parts.ts';
import { addressedFloating, readers, withoutGateway } from './reading-parts.ts';
import { secrets } from './secret-parts.ts';
import { SeededRandom } from './seeded-random.ts';

const MACHINES = [networking, firewall, ports, storage, guests, servers, floating];

/** Every type that the sandbox serves. Deleting such a stack leaves nothing. */
export const EVERY_TYPE: readonly Part[] = [
  ...MACHINES,
  ...[plain, nesting, trunking, scaling, software, waiting, access],
  ...[balancing, vpc, elasticBlocks, containers, oldRouting],
];

/** Objects that hold data, and what deleting them takes along. Some are meant to outlive the stack. */
export const WITH_DATA: readonly Part[] = [
  ...[networking, ports, storage, savedKey, servers, floating, addressedFloating, withoutGateway],
  ...[bootVolumes, purgedContainer, nestedDisks, leftovers],
];

/** Properties that are made from other resources' attributes. */
export const WITH_READS: readonly Part[] = [
  ...MACHINES,
  ...[addressedFloating, withoutGateway, bootVolumes, readers],
];

export const WITH_SECRETS: readonly Part[] = [savedKey, secrets];

export type Stack = ReturnType<typeof generateStack>;

/** One version of a random stack. Versions of one seed differ in about a fifth of their choices. */
export function generateStack(seed: number, version: number, parts = EVERY_TYPE) {
  const builder = new Builder(new SeededRandom(seed, version));
  for (const part of parts) part(builder);
  const { parameters, resources, outputs, files, values } = builder;
  return { template: { parameters, resources, outputs }, options: { files, parameters: values } };
}
