import type { Dict, Plain, PlainObject } from '../../document/index.ts';

/** What Heat shows of one of its resources. */
export interface Bequest {
  readonly attributes: PlainObject;
  readonly metadata: Dict;
}

/** What Hearth keeps of an object that it did not make. */
export interface Inheritance {
  /** In place of what `prepare` would give. */
  readonly data?: Plain | undefined;
  readonly notes?: PlainObject;
  /** By the kind of look-up: the objects that it really uses, whatever their names have come to mean since. */
  readonly uses?: Readonly<Record<string, readonly string[]>>;
  /** What about it still leads to Heat, as a sentence. */
  readonly tie?: string | undefined;
}
