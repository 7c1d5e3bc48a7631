import { type Dict, UNKNOWN, type Value } from '../document/index.ts';
import type {
  AnyProps,
  Attribute,
  Claim,
  Content,
  Contribution,
  Deviation,
  HeldAddress,
} from '../resources/index.ts';
import type { ResourceRecord } from '../state/index.ts';
import type { Budget } from './budget.ts';

export interface ContributedValue {
  readonly value: Value;
  readonly contributions: readonly Contribution[];
}

/** All that planning may ask of the cloud. The engine supplies it: this layer does no I/O. */
export interface Observer {
  /** The cloud's view of the object, or `undefined` if it is gone. Only for types that have `read`. */
  read(record: ResourceRecord): Promise<unknown>;
  /** How the object differs from the record's properties, if the object exists. */
  deviations(record: ResourceRecord): Promise<readonly Deviation[]>;
  /** The data that deleting the object would destroy. */
  contents(record: ResourceRecord): Promise<readonly Content[]>;
  /** The ids of the objects that hold no data, and that the cloud would delete along with this one. */
  alsoDeleted(record: ResourceRecord): Promise<readonly string[]>;
  /** The exclusive claims that the cloud chose for the object, such as an automatic address. */
  assignedClaims(record: ResourceRecord): Promise<readonly Claim<AnyProps>[]>;
  /** The claims that other objects must release before this one can be updated to `properties`. */
  updateClaims(record: ResourceRecord, properties: Dict): Promise<readonly Claim<AnyProps>[]>;
  /** The addresses that the object gives up by an update to `properties` or, without those, by its deletion. */
  addressesLost(record: ResourceRecord, properties: Dict | undefined): Promise<readonly HeldAddress[]>;
  liveAttribute(record: ResourceRecord, name: string): Promise<Value>;
  /** An attribute's value, with what other objects have added to it. */
  contributions(record: ResourceRecord, name: string): Promise<ContributedValue>;
  /** The value that `get_resource` gives for the object. */
  reference(record: ResourceRecord): string;
  /** The id of the object with this name or id. */
  lookUp(kind: string, nameOrId: string): Promise<string>;
  /** The id that a name, given as its `mentionKey`, will stand for once other stacks' plans are carried out. */
  plannedId?(mention: string): Value | undefined;
  /** Returns a promise to await before evaluating more, if other work in the process is due a turn. */
  pause?(): Promise<void> | undefined;
}

export interface AttributeReader {
  read(owner: ResourceRecord, name: string, attribute: Attribute): Value;
}

/**
 * Lets synchronous expressions use live attributes. An attribute that has not been read counts as
 * unknown; when the expression is done, all that it wanted are read together and it runs again.
 */
export class Evaluator {
  #known = new Map<string, unknown>();
  #wanted = new Map<string, () => Promise<unknown>>();
  #reader: AttributeReader | undefined;

  /** @param budget Counts the size of every result. Only the service sets one. */
  constructor(
    readonly observer: Observer,
    readonly budget?: Budget,
  ) {}

  /**
   * Evaluates an expression, and reads from the cloud the attributes that it needs.
   * @param reader Reads attributes for the resource whose properties are evaluated. Without it, attributes
   * are as the cloud shows them.
   */
  async evaluate<T>(expression: () => T, reader?: AttributeReader): Promise<T> {
    const known = new Map<string, unknown>();
    for (;;) {
      for (let turn = this.observer.pause?.(); turn; turn = this.observer.pause?.()) await turn;
      const wanted = new Map<string, () => Promise<unknown>>();
      this.#reader = reader;
      this.#known = known;
      this.#wanted = wanted;
      try {
        const result = this.#run(expression);
        if (wanted.size === 0) return result;
      } catch (error) {
        if (wanted.size === 0) throw error;
      }
      await Promise.all([...wanted].map(async ([key, read]) => known.set(key, await read())));
    }
  }

  /** Runs the expression once, with every live attribute unknown. An error that may stem from that is dropped. */
  dryRun(expression: () => unknown): void {
    this.#reader = undefined;
    this.#known = new Map();
    this.#wanted = new Map();
    try {
      this.#run(expression);
    } catch (error) {
      if (this.#wanted.size === 0) throw error;
    }
  }

  #run<T>(expression: () => T): T {
    if (!this.budget) return expression();
    const result = this.budget.evaluate(expression);
    if (this.#wanted.size === 0) this.budget.keep(result);
    return result;
  }

  /** Reads an attribute. Call this, and the methods below, only from inside `evaluate`. */
  attribute(record: ResourceRecord, name: string, attribute: Attribute): Value {
    return this.#reader ? this.#reader.read(record, name, attribute) : this.liveAttribute(record, name);
  }

  liveAttribute(record: ResourceRecord, name: string): Value {
    const value = this.#ask(`${record.key} ${name}`, () => this.observer.liveAttribute(record, name));
    return value === undefined ? UNKNOWN : value;
  }

  contributions(record: ResourceRecord, name: string): ContributedValue | undefined {
    return this.#ask(`${record.key} ${name} in parts`, () => this.observer.contributions(record, name));
  }

  #ask<T>(question: string, read: () => Promise<T>): T | undefined {
    if (!this.#known.has(question)) this.#wanted.set(question, read);
    return this.#known.get(question) as T | undefined;
  }
}
