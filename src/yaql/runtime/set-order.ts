const NEIGHBOURS = 9;

/**
 * Orders a set's members as Python does, by its hash table. For integers that order is fixed, and stacks that
 * Heat made depend on it, so it is reproduced. For strings it changes from run to run, so insertion order is
 * used.
 */
export function inPythonOrder<T>(members: readonly T[]): readonly T[] {
  const numbers = members.map((member) => (typeof member === 'bigint' ? Number(member) : Number.NaN));
  if (!numbers.every((number) => number >= 0 && number < 2 ** 31)) return members;

  let table: (number | undefined)[] = new Array(8);
  const filled = (): number[] => table.filter((number) => number !== undefined);
  for (const [index, number] of numbers.entries()) {
    table[freeSlot(table, number)] = number;
    const count = index + 1;
    if (count * 5 < (table.length - 1) * 3) continue;
    const earlier = filled();
    table = new Array(2 ** (32 - Math.clz32(count * 4)));
    for (const each of earlier) table[freeSlot(table, each)] = each;
  }
  return filled().map((number) => BigInt(number) as T);
}

function freeSlot(table: readonly unknown[], hash: number): number {
  const mask = table.length - 1;
  for (let slot = hash & mask, rest = hash >> 5; ; slot = (slot * 5 + 1 + rest) & mask, rest >>= 5) {
    const last = slot + NEIGHBOURS <= mask ? slot + NEIGHBOURS : slot;
    for (let near = slot; near <= last; near++) if (table[near] === undefined) return near;
  }
}
