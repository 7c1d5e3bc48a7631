import { expect, test } from 'vitest';
import type { Value } from '../../src/document/index.ts';
import {
  answering,
  evaluate,
  failureOf,
  hot,
  load,
  nestedIn,
  outputOf,
  resourceOf,
  survey,
} from './support.ts';

const codesOf = (work: () => unknown) => failureOf(work).map(({ code }) => code);
const numbered = (count: number, item: (index: number) => string) =>
  Array.from({ length: count }, (_, index) => item(index));
const items = (count: number) => `[${numbered(count, (index) => `i${index}`)}]`;
const wrapped = (times: number, core: string, wrap: (inner: string) => string) =>
  numbered(times, String).reduce(wrap, core);

test('a repeat may make 100,000 copies, and no more', () => {
  const product = (rows: number) =>
    `{repeat: {template: A-B, for_each: {A: ${items(rows)}, B: ${items(100)}}}}`;
  expect(evaluate(product(1000)).value).toHaveLength(100_000);
  expect(codesOf(() => evaluate(product(1001)))).toEqual(['too-large']);
});

test.each([
  [
    'nested repeats',
    wrapped(9, 'x', (inner) => `{repeat: {template: ${inner}, for_each: {N: ${items(10)}}}}`),
  ],
  [
    'a product of many lists',
    `{repeat: {template: x, for_each: {${numbered(400, (index) => `k${index}: ${items(10)}`)}}}}`,
  ],
  [
    'a repeat whose items hold placeholders',
    `{repeat: {template: k0_, for_each: {${numbered(30, (index) => `k${index}_: [${`k${index + 1}_`.repeat(10)}]`)}}}}`,
  ],
  [
    'nested replacements',
    wrapped(12, 'x', (inner) => `{str_replace: {template: xxxxxxxxxx, params: {x: ${inner}}}}`),
  ],
  [
    'replacements in a growing template',
    wrapped(12, 'x', (inner) => `{str_replace: {template: ${inner}, params: {x: xxxxxxxxxx}}}`),
  ],
  ['joins on a growing delimiter', wrapped(12, 'x', (inner) => `{list_join: [${inner}, ${items(10)}]}`)],
  [
    'many large repeats',
    `[${numbered(40, () => wrapped(5, '[{}, {}, {}]', (inner) => `{repeat: {template: ${inner}, for_each: {N: ${items(10)}}}}`))}]`,
  ],
  [
    'a long path to escape',
    `{make_url: {path: ${wrapped(7, '"@"', (inner) => `{str_replace: {template: xxxxxxxxxx, params: {x: ${inner}}}}`)}}}`,
  ],
  ['JSON inside JSON', wrapped(30, `'"'`, (inner) => `{list_join: ['', [[${inner}]]]}`)],
])('%s: refused once', (_, bomb) => {
  expect(codesOf(() => evaluate(bomb))).toEqual(['too-large']);
});

test('a value cannot grow without end from one resource to the next', () => {
  const grown = (expression: string) => {
    const blueprint = load(hot(`resources: {r: {type: T}}\noutputs: {o: {value: ${expression}}}`));
    let value: Value = 'x';
    for (let step = 0; step < 1000; step++) value = outputOf(blueprint, answering(value)).value;
  };
  expect(codesOf(() => grown('[{get_resource: r}, {get_resource: r}]'))).toEqual(['too-large']);
  expect(codesOf(() => grown('[{get_resource: r}]'))).toEqual(['too-deep']);
});

test('a long chain of conditions is refused, and a wide one is decided once', () => {
  const chain = (length: number, link: (next: string) => string) =>
    hot(
      `conditions: {${numbered(length, (index) => `c${index}: ${link(`c${index + 1}`)}`)}, c${length}: true}\nresources: {r: {type: T, condition: c0}}`,
    );
  expect(codesOf(() => load(chain(5000, (next) => `{not: ${next}}`)))).toEqual(['too-deep']);
  expect(load(chain(100, (next) => `{and: [${next}, ${next}]}`)).resources.has('r')).toBe(true);
});

test('a template that includes itself many times is refused once', () => {
  const loop = hot(`resources: {${numbered(10, (index) => `r${index}: {type: loop.yaml}`)}}`);
  expect(survey(loop, { files: { 'loop.yaml': loop } }).map(({ code }) => code)).toEqual(['too-deep']);
});

test('stacks may nest twelve deep', () => {
  const loop = hot('resources: {r: {type: loop.yaml}}');
  const descend = (levels: number) =>
    numbered(levels, String).reduce(
      (parent) => nestedIn(parent, 'r'),
      load(loop, { files: { 'loop.yaml': loop } }),
    );
  expect(descend(12).resources.size).toBe(1);
  expect(codesOf(() => descend(13))).toEqual(['too-deep']);
});

test('a chain of ten thousand resources is no trouble, even closed into a cycle', () => {
  const chain = (last: string) =>
    hot(
      `resources:\n${numbered(10_000, (index) => `  r${index}: {type: T, depends_on: r${index + 1}}\n`).join('')}  r10000: ${last}`,
    );
  expect(resourceOf(load(chain('{type: T}')), 'r0').dependencies).toEqual(['r1']);
  expect(codesOf(() => load(chain('{type: T, depends_on: r0}')))).toEqual(['dependency-cycle']);
});

test('a pattern that would run for ever is given up', () => {
  const template = hot(`parameters: {p: {type: string, constraints: [{allowed_pattern: '(a+)+\\1b'}]}}`);
  expect(codesOf(() => load(template, { parameters: { p: 'a'.repeat(200) } }))).toEqual(['bad-parameter']);
});

test('a registry that maps a type round in a circle is refused', () => {
  const environments = ["resource_registry: {'A*': 'AA*'}"];
  expect(codesOf(() => load(hot('resources: {r: {type: A}}'), { environments }))).toEqual(['registry-cycle']);
});

test('slow YAQL expressions share one limit, in a value and among the conditions', () => {
  const slow = '{yaql: {expression: "range(100).select(range(100).sum()).sum()"}}';
  const conditions = (count: number) =>
    hot(`conditions: {${numbered(count, (n) => `c${n}: {equals: [${slow}, 1]}`)}}
resources: {${numbered(count, (n) => `r${n}: {type: OS::Heat::None, condition: c${n}}`)}}`);
  expect(evaluate(`[${numbered(3, () => slow)}]`).value).toHaveLength(3);
  expect(load(conditions(3)).resources.size).toBe(0);
  expect(codesOf(() => evaluate(`[${numbered(500, () => slow)}]`))).toEqual(['too-large']);
  expect(codesOf(() => load(conditions(500)))).toContain('too-large');
});
