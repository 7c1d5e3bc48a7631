import { groupBy } from '../graph/index.ts';

const LONGEST_NAME = 60;

/** Text as a template's author would spell a name: lower case, with underscores. */
export function identifier(text: string): string {
  const plain = text.normalize('NFKD').replace(/\p{M}/gu, '').toLowerCase();
  return (plain.match(/[a-z\d]+/g) ?? []).join('_').slice(0, LONGEST_NAME);
}

/** Something that needs a name. */
export interface Unnamed {
  /** What people call it, if anything. */
  readonly called: string;
  /** What it is, such as "network". */
  readonly noun: string;
}

/** Gives out distinct names. Where several things are called alike, each gets its noun, and then a number. */
export class Namer {
  readonly #taken = new Set<string>();
  readonly #lastNumbers = new Map<string, number>();

  nameAll<T>(things: readonly T[], describe: (thing: T) => Unnamed): Map<T, string> {
    const names = new Map<T, string>();
    for (const alike of groupBy(things, (thing) => identifier(describe(thing).called))) {
      const nouns = new Set(alike.map((thing) => describe(thing).noun));
      for (const thing of alike) names.set(thing, this.name(describe(thing), nouns.size > 1));
    }
    return names;
  }

  name({ called, noun }: Unnamed, needsNoun: boolean): string {
    const [own, kind] = [identifier(called), identifier(noun)];
    let base = needsNoun ? withNoun(own, kind) : own;
    if (!/^[a-z]/.test(own)) base = own ? `${kind}_${own}` : kind;

    let [name, number] = [base, this.#lastNumbers.get(base) ?? 1];
    while (this.#taken.has(name)) name = `${base}_${++number}`;
    this.#lastNumbers.set(base, number);
    this.#taken.add(name);
    return name;
  }
}

/** Adds the words of the noun that the name lacks: `web_pool` and `pool_member` give `web_pool_member`. */
function withNoun(name: string, noun: string): string {
  const words = new Set(name.split('_'));
  return [name, ...noun.split('_').filter((word) => !words.has(word))].join('_');
}
