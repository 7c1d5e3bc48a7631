import { fromPlain, toPlain } from '../../src/document/index.ts';
import { compileYaql } from '../../src/yaql/index.ts';

export const DATA = fromPlain({
  n: [3, 1, 2, 3],
  s: 'Hello, World',
  m: { b: 1, a: { x: [1] } },
  r: [
    { k: 'x', v: 1 },
    { k: 'y', v: 2 },
    { k: 'x', v: 3 },
  ],
  z: null,
});

export const run = (expression: string, data = DATA) => toPlain(compileYaql(expression).evaluate(data));
