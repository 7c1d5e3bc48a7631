import { Multimap } from '../graph/index.ts';
import type { NestedStackRecord, ObjectRecord, ResourceRecord } from '../state/index.ts';
import { claimsOf } from './instance.ts';

/** The records of a root stack and of all its nested stacks, with indexes for finding them. */
export class Records {
  readonly #byKey = new Map<string, ResourceRecord>();
  readonly #index = new Multimap<string, string>();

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
    // A record that stays where it is keeps its place in its stack's order.
    const hasMoved = old?.parentId !== record.parentId || old.name !== record.name;
    for (const term of old ? (hasMoved ? terms : changeableTerms)(old) : [])
      this.#index.delete(term, record.key);
    this.#byKey.set(record.key, record);
    for (const term of terms(record)) this.#index.add(term, record.key);
  }

  delete(record: ResourceRecord): void {
    for (const term of terms(this.latest(record))) this.#index.delete(term, record.key);
    this.#byKey.delete(record.key);
  }

  /** The records of one resource: the current one first, then any that were replaced. */
  named(stackId: string, name: string): ResourceRecord[] {
    return this.#find(`name ${stackId} ${name}`).sort((left, right) => rank(left) - rank(right));
  }

  inStack(stackId: string): ResourceRecord[] {
    return this.#find(`stack ${stackId}`);
  }

  /** The objects with this id. Users choose some ids, so objects of different types can share one. */
  withId(id: string): ObjectRecord[] {
    return this.#find(`object ${id}`) as ObjectRecord[];
  }

  hasAnyOfType(type: string): boolean {
    return this.#index.get(`type ${type}`).size > 0;
  }

  claiming(claimKey: string): ObjectRecord[] {
    return this.#find(`claim ${claimKey}`) as ObjectRecord[];
  }

  /** The nested stack that holds the record, unless the root stack does. */
  parentOf({ parentId }: ResourceRecord): NestedStackRecord | undefined {
    return this.nestedStack(parentId);
  }

  nestedStack(id: string): NestedStackRecord | undefined {
    return this.#find(`nested ${id}`)[0] as NestedStackRecord | undefined;
  }

  /** The records directly in a nested stack. An object has none. */
  membersOf({ kind, phase }: ResourceRecord): ResourceRecord[] {
    return kind === 'stack' && phase.id !== undefined ? this.inStack(phase.id) : [];
  }

  /** Everything nested in `owner`, at any depth. */
  within(owner: ResourceRecord): ResourceRecord[] {
    return this.membersOf(owner).flatMap((member) => [member, ...this.within(member)]);
  }

  #find(term: string): ResourceRecord[] {
    return [...this.#index.get(term)].flatMap((key) => this.#byKey.get(key) ?? []);
  }
}

function terms(record: ResourceRecord): string[] {
  return [`stack ${record.parentId}`, `name ${record.parentId} ${record.name}`, ...changeableTerms(record)];
}

function changeableTerms(record: ResourceRecord): string[] {
  const { id } = record.phase;
  if (id === undefined) return [];
  if (record.kind === 'stack') return [`nested ${id}`];
  return [`object ${id}`, `type ${record.type}`, ...claimsOf(record).map(({ key }) => `claim ${key}`)];
}

function rank({ role, phase }: ResourceRecord): number {
  if (phase.id === undefined) return 3;
  if (role === 'replaced') return 2;
  return phase.is === 'incomplete' ? 1 : 0;
}
