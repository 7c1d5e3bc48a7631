import { containsUnknown, isDict, isList, toJson, type Value } from '../document/index.ts';
import type { Address } from '../state/index.ts';
import { childAddress, parentAddress } from '../state/index.ts';
import type { Difference } from './decide.ts';
import { removesObject, type Step } from './plan.ts';

/** The other resource whose change brings a step about. */
export interface Cause {
  readonly resource: string;
  /**
   * The property through which the change reaches the step's resource. Absent if the cloud deletes both
   * together.
   */
  readonly property?: string | undefined;
}

/**
 * Finds the cause of a step: the other step that makes one of its values unknown, and so changes or replaces
 * it.
 */
export class Causes {
  readonly #wanted = new Map<Address, Step>();
  readonly #leaving = new Map<Value, Address>();
  readonly #ofOwners = new Map<Address, Address | undefined>();

  constructor(steps: readonly Step[]) {
    for (const step of steps) {
      if (step.target) this.#wanted.set(step.address, step);
      const id = step.record?.phase.id;
      if (id !== undefined && removesObject(step)) this.#leaving.set(id, step.address);
    }
  }

  /** The step's cause, or `undefined` if it has a reason of its own or no single resource can be named. */
  of(step: Step): Cause | undefined {
    if (step.goesWith) return { resource: step.goesWith.address };
    const forcing = step.differences.filter(
      ({ effect }) => step.action !== 'replace' || effect === 'replace',
    );
    if (step.action === 'replace' && forcing.some(({ after }) => !containsUnknown(after))) return undefined;
    for (const difference of forcing) {
      const resource = this.#sourceOf(step, difference);
      if (resource !== undefined) return { resource, property: difference.key };
    }
    return undefined;
  }

  #sourceOf({ address, target }: Step, { key, before, after }: Difference): Address | undefined {
    if (!target || !containsUnknown(after)) return undefined;
    const parent = parentAddress(address);
    const neighbours = (names: readonly string[]): Step[] =>
      names.flatMap((name) => this.#wanted.get(childAddress(parent, name)) ?? []);
    const text = toJson(before);
    const isQuoted = (other: Step): boolean => {
      const id = other.record?.phase.id;
      return removesObject(other) && id !== undefined && text.includes(id);
    };
    const mayChange = (other: Step): boolean => other.action !== 'keep' || other.target?.isNested === true;
    return (
      this.#leavingIn(before, address) ??
      neighbours(target.dependencies).find(isQuoted)?.address ??
      neighbours(target.attributeSources.get(key) ?? []).find(mayChange)?.address ??
      this.#sourceOfParameters(parent)
    );
  }

  /** The address of the first object that leaves the stack and whose id the value holds. */
  #leavingIn(value: Value, own: Address): Address | undefined {
    if (isList(value) || isDict(value))
      return [...value.values()].map((part) => this.#leavingIn(part, own)).find(Boolean);
    const address = this.#leaving.get(value);
    return address === own ? undefined : address;
  }

  /** The resource behind a nested stack's unknown parameters, if the same one is behind all of them. */
  #sourceOfParameters(address: Address): Address | undefined {
    const owner = this.#wanted.get(address);
    if (owner && !this.#ofOwners.has(address)) {
      const unknown = owner.differences.filter(({ after }) => containsUnknown(after));
      const sources = new Set(unknown.map((difference) => this.#sourceOf(owner, difference)));
      this.#ofOwners.set(address, sources.size === 1 ? [...sources][0] : undefined);
    }
    return this.#ofOwners.get(address);
  }
}
