import { Multimap } from '../graph/index.ts';
import type { ResourceRecord } from '../state/index.ts';
import { claimsOf, objectTypeOf } from './instance.ts';

/** The records of a root stack and all that is nested in it, indexed. */
export class Records {
  readonly #byKey = new Map<string, ResourceRecord>();
  readonly #index = new Multimap<string, string>();

  constructor(records: Iterable<ResourceRecord>) {
    for (const record of records) this.set(record);
  }

  get all(): ResourceRecord[] {
    return [...this.#byKey.values()];
  }

  get(key: string): ResourceRecord | undefined {
    return this.#byKey.get(key);
  }

  set(record: ResourceRecord): void {
    const old = this.#byKey.get(record.key);
    const hasMoved = old?.stackId !== record.stackId || old.name !== record.name;
    for (const term of old ? (hasMoved ? terms : changeableTerms)(old) : [])
      this.#index.delete(term, record.key);
    this.#byKey.set(record.key, record);
    for (const term of terms(record)) this.#index.add(term, record.key);
  }

  delete(record: ResourceRecord): void {
    for (const term of terms(this.#byKey.get(record.key) ?? record)) this.#index.delete(term, record.key);
    this.#byKey.delete(record.key);
  }

  /** The records of one resource, the one in service first. */
  named(stackId: string, name: string): ResourceRecord[] {
    return this.#find(`name ${stackId} ${name}`).sort((left, right) => rank(left) - rank(right));
  }

  inStack(stackId: string): ResourceRecord[] {
    return this.#find(`stack ${stackId}`);
  }

  withId(physicalId: string): ResourceRecord[] {
    return this.#find(`id ${physicalId}`);
  }

  hasAnyOfType(type: string): boolean {
    return this.#index.get(`type ${type}`).size > 0;
  }

  claiming(claimKey: string): ResourceRecord[] {
    return this.#find(`claim ${claimKey}`);
  }

  /** The record of the nested stack that `record` is in. */
  ownerOf(record: ResourceRecord): ResourceRecord | undefined {
    return this.withId(record.stackId).find((owner) => !objectTypeOf(owner));
  }

  /** Everything nested in `owner`, at any depth. */
  within(owner: ResourceRecord): ResourceRecord[] {
    // A user can name a key pair after a stack's id, and that makes it no stack.
    const members =
      owner.physicalId === undefined || objectTypeOf(owner) ? [] : this.inStack(owner.physicalId);
    return members.flatMap((member) => [member, ...this.within(member)]);
  }

  #find(term: string): ResourceRecord[] {
    return [...this.#index.get(term)].flatMap((key) => this.#byKey.get(key) ?? []);
  }
}

function terms(record: ResourceRecord): string[] {
  return [`stack ${record.stackId}`, `name ${record.stackId} ${record.name}`, ...changeableTerms(record)];
}

function changeableTerms(record: ResourceRecord): string[] {
  if (record.physicalId === undefined) return [];
  return [
    `id ${record.physicalId}`,
    `type ${record.type}`,
    ...claimsOf(record).map(({ key }) => `claim ${key}`),
  ];
}

function rank({ retired, physicalId, action, status }: ResourceRecord): number {
  if (physicalId === undefined) return 3;
  if (retired) return 2;
  return action === 'CREATE' && status !== 'COMPLETE' ? 1 : 0;
}
