import type { NestedType } from '../resources/index.ts';
import type { Address } from '../state/index.ts';
import { addressesDownTo, namesIn, parentAddress } from '../state/index.ts';
import { typeNamed } from '../tree/index.ts';
import type { Step } from './plan.ts';

/** Knows which steps lie inside which nested stacks and groups, so that a change need not be shown twice. */
export class StepNesting {
  readonly #owners = new Map<Address, NestedType>();
  readonly #withChangesInside = new Set<Address>();

  constructor(steps: readonly Step[]) {
    for (const { address, action, target, record, ignored = [], leftOut } of steps) {
      const name = target?.typeName ?? record?.type;
      const type = name === undefined ? undefined : typeNamed(name);
      if (type?.kind === 'nested') this.#owners.set(address, type);
      // A change that is held back is still the member's, and not its owner's.
      if (action === 'keep' && ignored.length === 0 && !leftOut) continue;
      for (const outer of addressesDownTo(parentAddress(address))) this.#withChangesInside.add(outer);
    }
  }

  /** The address with `*` for the name of each group's member, if it is in a group. */
  patternOf(address: Address): string | undefined {
    const names = namesIn(address);
    const pattern = addressesDownTo(address)
      .map((one, depth) => (this.#owners.get(parentAddress(one))?.group ? '*' : names[depth]))
      .join('/');
    return pattern === address ? undefined : pattern;
  }

  /** For a nested stack whose members change, those of `properties` that it only passes on to the members. */
  passedOn(address: Address, properties: readonly string[]): string[] | undefined {
    const owner = this.#owners.get(address);
    if (!owner || !this.#withChangesInside.has(address)) return undefined;
    return properties.filter((name) => owner.group?.passesOn.includes(name) ?? true);
  }
}
