import { type Address, addressesDownTo, toAddress } from './address.ts';

/** An address in which each `*` stands for any text within one name. */
export type Pattern = string;

/** The text that each `*` stands for, or `undefined` if the address does not match. */
export function matchOf(pattern: Pattern, address: Address): string[] | undefined {
  if (!pattern.includes('*')) return pattern === address ? [] : undefined;
  const literals = pattern.split(/\*+/).map((text) => text.replace(/[\\^$.+?()[\]{}|]/g, '\\$&'));
  return new RegExp(`^${literals.join('([^/]*)')}$`).exec(address)?.slice(1);
}

/** Whether the pattern matches the resource, or a nested stack that it is in. */
export function covers(pattern: Pattern, address: Address): boolean {
  return addressesDownTo(address).some((outer) => matchOf(pattern, outer));
}

export function anyCovers(patterns: readonly Pattern[] | undefined, address: Address): boolean {
  return patterns?.some((pattern) => covers(pattern, address)) ?? false;
}

/** Puts the texts of a match in place of the pattern's wildcards, in order. */
export function fillPattern(pattern: Pattern, match: readonly string[]): Address {
  const texts = [...match];
  return toAddress(pattern.replace(/\*+/g, () => texts.shift() ?? ''));
}

export function countWildcards(pattern: Pattern): number {
  return pattern.split(/\*+/).length - 1;
}
