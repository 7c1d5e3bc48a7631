import {
  Diagnostics,
  type Dict,
  EMPTY_DICT,
  fail,
  isDict,
  isList,
  isScalar,
  type Span,
  toText,
  type Value,
} from '../../document/index.ts';
import type { Inventory } from '../inventory.ts';
import { valuesOf } from '../lookup.ts';
import type { ModelFile } from '../model/storage.ts';
import { itemsAt, type Mapping } from '../tree/items.ts';

export const GENERATED_FOLDER = '_generated';
const STORAGE = ['reclass', 'storage'];

/** The nodes that declare others or register them. A generated node can do so only where no other does. */
export function findMasters(
  inventory: Inventory,
  among: Iterable<ModelFile> = inventory.model.storage.nodes.values(),
): string[] {
  const declares = (parameters: Mapping): boolean =>
    ['node', 'class_mapping'].some((key) => itemsAt(parameters, [...STORAGE, key]).length > 0);
  const masters = [...among].filter(({ name }) =>
    new Diagnostics().attempt(() => declares(inventory.lineage(name).parameters)),
  );
  const written = masters.filter(({ folders }) => !folders.includes(GENERATED_FOLDER));
  return (written.length > 0 ? written : masters.slice(0, 1)).map(({ name }) => name);
}

/** A rendered map under `reclass:storage`, which can say where its parts were written. */
export class Section {
  private constructor(
    readonly values: Dict,
    private readonly keys: readonly string[],
    private readonly spanOf: (keys: readonly string[]) => Span | undefined,
  ) {}

  /** Only the given keys of `reclass:storage` are rendered. */
  static of(inventory: Inventory, master: string, wanted: readonly string[]): Section {
    const read = valuesOf(inventory, master);
    const { parameters } = inventory.lineage(master);
    const spanOf = (keys: readonly string[]): Span | undefined =>
      itemsAt(parameters, keys).at(-1)?.span ?? (keys.length > 0 ? spanOf(keys.slice(0, -1)) : undefined);
    return new Section(new Map(wanted.map((key) => [key, read([...STORAGE, key]) ?? null])), STORAGE, spanOf);
  }

  get span(): Span | undefined {
    return this.spanOf(this.keys);
  }

  get label(): string {
    return this.keys.at(-1) ?? '';
  }

  get(key: string): Value {
    return this.values.get(key) ?? null;
  }

  /** Empty if it is absent. */
  section(key: string): Section {
    const value = this.get(key) ?? EMPTY_DICT;
    return isDict(value)
      ? new Section(value, [...this.keys, key], this.spanOf)
      : this.refuse(key, 'must be a map');
  }

  sections(): Section[] {
    return [...this.values.keys()].map((key) => this.section(toText(key)));
  }

  text(key: string, standard?: string): string {
    const value = this.get(key) ?? standard ?? this.refuse(key, 'is missing');
    return isScalar(value) ? toText(value) : this.refuse(key, 'must be text');
  }

  /** One string counts as a list of one. */
  texts(key: string): string[] {
    const value = this.get(key) ?? [];
    const members = isList(value) ? value : [value];
    return members.every(isScalar) ? members.map(toText) : this.refuse(key, 'must be a list of strings');
  }

  number(key: string, limit: number, standard?: number): number {
    const text = this.text(key, standard?.toString());
    return /^\d+$/.test(text) && Number(text) <= limit
      ? Number(text)
      : this.refuse(key, `must be a whole number up to ${limit}`);
  }

  refuse(key: string, why: string): never {
    const keys = [...this.keys, key];
    return fail('bad-node-entry', `"${keys.join(':')}" ${why}.`, { span: this.spanOf(keys) });
  }
}
