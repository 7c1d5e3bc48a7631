export interface Row {
  readonly id: string;
}

/** One write, with what it overwrote. */
export interface RowChange {
  readonly table: Table<Row>;
  readonly id: string;
  readonly before: Row | undefined;
}

/** A field's name, or a function that gives a row's keys. A list field indexes the row under each of its items. */
export type Index<R> = (keyof R & string) | ((row: R) => readonly string[]);

type Measure<R> = (row: R) => number;
type Buckets = Map<string, Set<string>>;

/**
 * Immutable rows by id. An index or a sum is built on first use and then kept up to date, so a request's cost
 * does not grow with the table. They are cached by their function, so pass the same one each time.
 */
export class Table<R extends Row> {
  readonly #rows = new Map<string, R>();
  readonly #indexes = new Map<Index<never>, Buckets>();
  readonly #sums = new Map<Measure<never>, number>();

  constructor(
    readonly name: string,
    private readonly journal: RowChange[],
    private readonly onPut?: (row: R) => void,
  ) {}

  get size(): number {
    return this.#rows.size;
  }

  get(id: string): R | undefined {
    return this.#rows.get(id);
  }

  /** Gets a row that must exist, because another row refers to it. */
  at(id: string): R {
    const row = this.#rows.get(id);
    if (!row) throw new Error(`The sandbox has lost ${id} from its ${this.name}.`);
    return row;
  }

  all(): R[] {
    return [...this.#rows.values()];
  }

  where(index: Index<R>, key: string): R[] {
    return [...(this.#buckets(index).get(key) ?? [])].map((id) => this.at(id));
  }

  first(index: Index<R>, key: string): R | undefined {
    const [id] = this.#buckets(index).get(key) ?? [];
    return id === undefined ? undefined : this.at(id);
  }

  count(index: Index<R>, key: string): number {
    return this.#buckets(index).get(key)?.size ?? 0;
  }

  sum(measure: Measure<R>): number {
    const sum = this.#sums.get(measure) ?? this.all().reduce((total, row) => total + measure(row), 0);
    this.#sums.set(measure, sum);
    return sum;
  }

  put(row: R): R {
    this.#write(row.id, row);
    return row;
  }

  patch(id: string, changes: Partial<R>): R {
    return this.put({ ...this.at(id), ...changes });
  }

  delete(id: string): void {
    if (this.#rows.has(id)) this.#write(id, undefined);
  }

  /** Sets or removes a row without journalling it: to undo a change, or to load one. */
  restore(id: string, row: R | undefined): void {
    const before = this.#rows.get(id);
    if (row) this.#rows.set(id, row);
    else this.#rows.delete(id);

    for (const [index, buckets] of this.#indexes)
      refile(buckets, id, keysOf(before, index as Index<R>), keysOf(row, index as Index<R>));
    for (const [measure, sum] of this.#sums as Map<Measure<R>, number>)
      this.#sums.set(measure, sum + (row ? measure(row) : 0) - (before ? measure(before) : 0));
    if (row) this.onPut?.(row);
  }

  #write(id: string, row: R | undefined): void {
    this.journal.push({ table: this as unknown as Table<Row>, id, before: this.#rows.get(id) });
    this.restore(id, row);
  }

  #buckets(index: Index<R>): Buckets {
    let buckets = this.#indexes.get(index);
    if (!buckets) {
      buckets = new Map();
      for (const row of this.#rows.values()) refile(buckets, row.id, [], keysOf(row, index));
      this.#indexes.set(index, buckets);
    }
    return buckets;
  }
}

function keysOf<R>(row: R | undefined, index: Index<R>): readonly string[] {
  if (!row) return [];
  if (typeof index === 'function') return index(row);
  const value = row[index];
  return Array.isArray(value) ? value.map(String) : [String(value ?? '')];
}

function refile(buckets: Buckets, id: string, before: readonly string[], after: readonly string[]): void {
  for (const key of before) {
    if (after.includes(key)) continue;
    const bucket = buckets.get(key);
    bucket?.delete(id);
    if (bucket?.size === 0) buckets.delete(key);
  }
  for (const key of after) {
    const bucket = buckets.get(key);
    if (bucket) bucket.add(id);
    else buckets.set(key, new Set([id]));
  }
}

/** A listing's condition: the row has one of `keys` in `index`. */
export interface Filter<R> {
  readonly index: Index<R>;
  readonly keys: readonly string[];
}

/** The rows that pass every filter. The search starts from the most selective one. */
export function select<R extends Row>(table: Table<R>, filters: readonly Filter<R>[]): R[] {
  const breadth = ({ index, keys }: Filter<R>): number =>
    keys.reduce((total, key) => total + table.count(index, key), 0);
  const [narrowest, ...rest] = filters.toSorted((a, b) => breadth(a) - breadth(b));
  if (!narrowest) return table.all();

  const candidates = new Set(narrowest.keys.flatMap((key) => table.where(narrowest.index, key)));
  return [...candidates].filter((row) =>
    rest.every(({ index, keys }) => keysOf(row, index).some((key) => keys.includes(key))),
  );
}
