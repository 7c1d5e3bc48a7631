import { containsUnknown, type Diagnostics, equals } from '../document/index.ts';
import type { Address } from '../state/index.ts';
import { namesIn, parentAddress } from '../state/index.ts';
import type { Records, Scope } from '../tree/index.ts';
import { reopenNested, typeNamed, typeNameOf } from '../tree/index.ts';

/** Compares immutable parameters, at every level, with their values under the inputs that last succeeded. */
export class ImmutableParameters {
  readonly #former = new Map<string, Promise<Scope | undefined>>();

  constructor(
    readonly formerRoot: (() => Promise<Scope>) | undefined,
    readonly records: Records,
  ) {}

  async check({ blueprint, address, id }: Scope, diagnostics: Diagnostics): Promise<void> {
    const immutable = [...blueprint.declarations.values()].filter((declaration) => declaration.immutable);
    if (immutable.length === 0) return;
    const former = await this.#scopeAt(this.records.nestedStack(id ?? '')?.address ?? address);
    if (!former || former.id !== id) return;
    for (const { name, span } of immutable) {
      const [old, value] = [
        former.blueprint.parameters.values.get(name),
        blueprint.parameters.values.get(name),
      ];
      if (old === undefined || value === undefined || containsUnknown(value) || equals(old, value)) continue;
      const message = `The parameter "${name}" is immutable, so its value cannot be changed.`;
      diagnostics.error('impossible-change', message, { span, facts: { parameter: name } });
    }
  }

  #scopeAt(address: Address): Promise<Scope | undefined> {
    const scope = this.#former.get(address) ?? this.#open(address);
    this.#former.set(address, scope);
    return scope;
  }

  async #open(address: Address): Promise<Scope | undefined> {
    const name = namesIn(address).at(-1);
    if (name === undefined) return this.formerRoot?.();
    const parent = await this.#scopeAt(parentAddress(address));
    const resource = parent?.blueprint.resources.get(name);
    const [record] = this.records.named(parent?.id ?? '', name);
    if (!parent || !resource || record?.type !== typeNameOf(resource)) return undefined;
    const type = typeNamed(record.type);
    if (type.kind !== 'nested') return undefined;
    return (await reopenNested(parent, resource, type, record, this.records))?.scope;
  }
}
