import { setImmediate } from 'node:timers/promises';
import { expect, test } from 'vitest';
import { walk } from '../../src/graph/index.ts';

const NODES = Array.from({ length: 2500 }, (_, index) => index);

test('in a large graph, a visit that waits holds up no independent one', async () => {
  let release = () => {};
  const allBegun = new Promise<void>((resolve) => {
    release = resolve;
  });
  const begun: number[] = [];
  await walk(new Map(NODES.map((node) => [node, new Set<number>()])), (node) => {
    if (begun.push(node) === NODES.length) release();
    return allBegun;
  });
  expect(begun).toEqual(NODES);
});

test('an early failure in a large graph skips its dependants, and is thrown once the rest have ended', async () => {
  const ended: number[] = [];
  const graph = new Map(NODES.map((node) => [node, new Set(node % 2 === 1 ? [0] : [])]));
  const walked = walk(graph, async (node) => {
    if (node === 0) throw new Error('first');
    await setImmediate();
    ended.push(node);
  });
  await expect(walked).rejects.toThrow('first');
  expect(ended).toEqual(NODES.filter((node) => node > 0 && node % 2 === 0));
});
