import { Multimap } from '../graph/index.ts';
import type { NestedStackRecord, ObjectRecord, ResourceRecord } from '../state/index.ts';
import { claimsOf } from './instance.ts';

/** The records of a root stack and of all its nested stacks, with indexes for finding them. */
export class Records {
  readonly #byKey = new Map<string, ResourceRecord>();
  /** For each stack's id, the keys of its records, and those of each of its resources. */
  readonly #stacks = new Map<string, { readonly keys: Set<string>; readonly byName: Index }>();
  readonly #byId = new Index();
  readonly #byType = new Multimap<string, string>();
  readonly #byClaim = new Index();

  constructor(records: Iterable<ResourceRecord>) {
    for (const record of records) this.set(record);
  }

  get all(): ResourceRecord[] {
    return [...this.#byKey.values()];
  }

  get objects(): ObjectRecord[] {
    return this.all.filter((record) => record.kind === 'object');
  }

  get(key: string): ResourceRecord | undefined {
    return this.#byKey.get(key);
  }

  /** The record as it is now. A run may have changed it since the caller got it. */
  latest<R extends ResourceRecord>(record: R): R {
    return (this.#byKey.get(record.key) as R | undefined) ?? record;
  }

  set(record: ResourceRecord): void {
    const old = this.#byKey.get(record.key);
    this.#byKey.set(record.key, record);
    // A record that stays where it is keeps its place in its stack's order.
    if (old?.parentId !== record.parentId || old.name !== record.name) {
      if (old) this.#indexPlace('delete', old);
      this.#indexPlace('add', record);
    }
    if (!old || old.phase.id !== record.phase.id || old.type !== record.type || old.kind !== record.kind) {
      if (old) this.#indexId('delete', old);
      this.#indexId('add', record);
    }
    if (old) this.#indexClaims('delete', old);
    this.#indexClaims('add', record);
  }

  delete(record: ResourceRecord): void {
    const latest = this.latest(record);
    this.#indexPlace('delete', latest);
    this.#indexId('delete', latest);
    this.#indexClaims('delete', latest);
    this.#byKey.delete(record.key);
  }

  /** The records of one resource: the current one first, then any that were replaced. */
  named(stackId: string, name: string): ResourceRecord[] {
    const keys = this.#stacks.get(stackId)?.byName.get(name) ?? [];
    return this.#find(keys).sort((left, right) => rank(left) - rank(right));
  }

  inStack(stackId: string): ResourceRecord[] {
    return this.#find([...(this.#stacks.get(stackId)?.keys ?? [])]);
  }

  /** The objects with this id. Users choose some ids, so objects of different types can share one. */
  withId(id: string): ObjectRecord[] {
    return this.#find(this.#byId.get(id)).filter((record) => record.kind === 'object');
  }

  hasAnyOfType(type: string): boolean {
    return this.#byType.get(type).size > 0;
  }

  claiming(claimKey: string): ObjectRecord[] {
    return this.#find(this.#byClaim.get(claimKey)) as ObjectRecord[];
  }

  /** The nested stack that holds the record, unless the root stack does. */
  parentOf({ parentId }: ResourceRecord): NestedStackRecord | undefined {
    return this.nestedStack(parentId);
  }

  nestedStack(id: string): NestedStackRecord | undefined {
    return this.#find(this.#byId.get(id)).find((record) => record.kind === 'stack');
  }

  /** The records directly in a nested stack. An object has none. */
  membersOf({ kind, phase }: ResourceRecord): ResourceRecord[] {
    return kind === 'stack' && phase.id !== undefined ? this.inStack(phase.id) : [];
  }

  /** Everything nested in `owner`, at any depth. */
  within(owner: ResourceRecord): ResourceRecord[] {
    return this.membersOf(owner).flatMap((member) => [member, ...this.within(member)]);
  }

  #find(keys: readonly string[]): ResourceRecord[] {
    return keys.map((key) => this.#byKey.get(key) as ResourceRecord);
  }

  #indexPlace(change: IndexChange, { key, parentId, name }: ResourceRecord): void {
    const stack = this.#stacks.get(parentId) ?? { keys: new Set<string>(), byName: new Index() };
    this.#stacks.set(parentId, stack);
    stack.keys[change](key);
    stack.byName[change](name, key);
  }

  #indexId(change: IndexChange, { key, kind, type, phase: { id } }: ResourceRecord): void {
    if (id === undefined) return;
    this.#byId[change](id, key);
    if (kind === 'object') this.#byType[change](type, key);
  }

  #indexClaims(change: IndexChange, record: ResourceRecord): void {
    if (record.phase.id === undefined) return;
    for (const claim of claimsOf(record)) this.#byClaim[change](claim.key, record.key);
  }
}

type IndexChange = 'add' | 'delete';

/** Records' keys by a term that few records share. A short list takes much less memory than a set. */
class Index {
  readonly #keys = new Map<string, readonly string[]>();

  get(term: string): readonly string[] {
    return this.#keys.get(term) ?? [];
  }

  add(term: string, key: string): void {
    const keys = this.get(term);
    if (!keys.includes(key)) this.#keys.set(term, keys.concat(key));
  }

  delete(term: string, key: string): void {
    const rest = this.get(term).filter((other) => other !== key);
    if (rest.length > 0) this.#keys.set(term, rest);
    else this.#keys.delete(term);
  }
}

function rank({ role, phase }: ResourceRecord): number {
  if (phase.id === undefined) return 3;
  if (role === 'replaced') return 2;
  return phase.is === 'incomplete' ? 1 : 0;
}
