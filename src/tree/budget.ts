import { fail } from '../document/index.ts';
import type { ResourceRecord } from '../state/index.ts';
import { formsOf } from '../state/index.ts';
import type { Blueprint } from '../template/index.ts';

/** The share of the service's memory that one request or job may use. Commands have no such limit. */
export interface MemoryAccount {
  /** The limit on the size of one stack's values, as `sizeOf` measures it. */
  readonly stackBytes: number;
  /**
   * Notes that `part` now takes `bytes`. A part counts at its largest until the request or job ends.
   * Throws a `Failure` if that is too much for one request or job, and another error if there is no room just now.
   */
  hold(part: string, bytes: number): void;
}

/** The overhead that is counted for each item of a list and each entry of a map. */
const ITEM_BYTES = 32;

/** The overhead that is counted for each resource. */
const RESOURCE_BYTES = 1024;

/**
 * The overhead that is counted for each output, parameter, dependency and attribute read, in each stack that
 * has it.
 */
const DEFINITION_BYTES = 64;

/** Counts the values that one pass over a stack makes, such as a plan, a run or a reading of its outputs. */
export class Budget {
  #kept = 0;
  /** The bytes that the current expression has read. They are garbage once it is done. */
  #temporary = 0;
  #isSpent = false;

  /** @param part Names what is counted. Passes with the same name follow one another, so only the largest counts. */
  constructor(
    private readonly account: MemoryAccount,
    private readonly part: string,
  ) {}

  /** Counts data that lasts as long as the pass. Where it can be, call this before the copies are made. */
  keep(data: unknown, copies = 1): void {
    this.#keepBytes(sizeOf(data) * copies);
  }

  /**
   * Counts a template that has been bound for one stack.
   * @param given The values that its owner gave it, which have been counted as that resource's properties.
   */
  keepBlueprint({ resources, disabled, outputs, parameters }: Blueprint, given?: unknown): void {
    let definitions = disabled.size + outputs.size + parameters.values.size;
    for (const { dependencies, attributeReads } of resources.values())
      definitions += dependencies.length + attributeReads.length;
    for (const { attributeReads } of outputs.values()) definitions += attributeReads.length;
    const parameterBytes = Math.max(0, sizeOf(parameters.values) - sizeOf(given));
    this.#keepBytes(resources.size * RESOURCE_BYTES + definitions * DEFINITION_BYTES + parameterBytes);
  }

  /** Counts a value that the current expression has read. One expression can read very many large ones. */
  read(data: unknown): void {
    this.#temporary += sizeOf(data);
    this.#check();
  }

  /** Runs an expression, unless the budget is spent. What it read stops counting when it ends. */
  evaluate<T>(expression: () => T): T {
    this.#check();
    try {
      return expression();
    } finally {
      this.#temporary = 0;
    }
  }

  #keepBytes(bytes: number): void {
    this.#kept += bytes;
    this.#check();
    this.account.hold(this.part, this.#kept);
  }

  #check(): void {
    const { stackBytes } = this.account;
    this.#isSpent ||= Math.max(this.#kept, this.#temporary) > stackBytes;
    if (this.#isSpent) {
      const most = stackBytes.toLocaleString('en');
      fail('over-limit', `The stack's values take more than the ${most} bytes that this service allows.`);
    }
  }
}

/** Counts records that were read from the state. */
export function holdRecords(
  account: MemoryAccount | undefined,
  stackId: string,
  records: readonly ResourceRecord[],
): void {
  if (!account) return;
  let bytes = 0;
  for (const record of records) bytes += RESOURCE_BYTES + sizeOf([...formsOf(record), record.data]);
  account.hold(`records of ${stackId}`, bytes);
}

/**
 * Caches the sizes of collections. Values share their parts, so measuring one afresh could take far longer
 * than making it.
 */
const knownSizes = new WeakMap<object, number>();

/** The least size that is cached. A smaller collection is quicker to measure again. */
const WORTH_REMEMBERING = 2000;

/** The size of values or plain data as written out, so a part that is shared counts each time. */
export function sizeOf(data: unknown): number {
  if (typeof data === 'string') return data.length;
  if (typeof data === 'bigint') return data.toString(16).length;
  if (typeof data !== 'object' || data === null) return 0;
  let size = knownSizes.get(data);
  if (size !== undefined) return size;

  size = 0;
  if (data instanceof Map) for (const [key, item] of data) size += ITEM_BYTES + sizeOf(key) + sizeOf(item);
  else for (const item of Object.values(data)) size += ITEM_BYTES + sizeOf(item);
  if (size >= WORTH_REMEMBERING) knownSizes.set(data, size);
  return size;
}
