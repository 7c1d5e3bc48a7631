import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import {
  Failure,
  fromPlain,
  identical,
  isDict,
  isList,
  isUnknown,
  UNKNOWN,
  Unknown,
  type Value,
} from '../../src/document/index.ts';
import { loadBlueprint } from '../../src/template/index.ts';
import { expression, json } from './arbitraries.ts';
import {
  answering,
  evaluate,
  hot,
  IDENTITY,
  inputsOf,
  load,
  NOTHING_YET,
  outputOf,
  resourceOf,
} from './support.ts';

const LATER = '{get_resource: r}';

describe('functions over unknowns', () => {
  test.each([
    [`[a, ${LATER}]`, ['a', UNKNOWN]],
    [`{list_concat: [[a], [${LATER}]]}`, ['a', UNKNOWN]],
    [`{list_concat: [[a], ${LATER}]}`, UNKNOWN],
    [`{map_merge: [{a: ${LATER}, b: ${LATER}}, {b: x}]}`, { a: UNKNOWN, b: 'x' }],
    [`{map_merge: [${LATER}, {b: x}]}`, UNKNOWN],
    [
      `{repeat: {template: {id: N, port: 80}, for_each: {N: [a, ${LATER}]}}}`,
      [
        { id: 'a', port: 80 },
        { id: UNKNOWN, port: 80 },
      ],
    ],
    [`{str_replace: {template: plain, params: {absent: ${LATER}}}}`, 'plain'],
    [`{str_replace: {template: a b, params: {a: ${LATER}}}}`, UNKNOWN],
    [`{contains: [a, [${LATER}, a]]}`, true],
    [`{contains: [a, [${LATER}, b]]}`, UNKNOWN],
    [`{list_join: [',', [a, [${LATER}]]]}`, UNKNOWN],
    [`{yaql: {expression: $.data.len(), data: [${LATER}]}}`, UNKNOWN],
  ])('%s', (written, expected) => {
    expect(evaluate(written).value).toEqual(fromPlain(expected));
  });

  test('an unknown that is only passed on is the very same one', () => {
    const id = new Unknown();
    const { value } = evaluate(
      `{list_concat: [[{if: [true, {map_merge: [{id: ${LATER}}]}, x]}]]}`,
      answering(id),
    );
    expect((value as Map<string, Value>[])[0]?.get('id')).toBe(id);
    expect(evaluate(`{list_join: ['', [x, ${LATER}]]}`, answering(id)).value).not.toBe(id);
  });

  test('a mistake is found although another argument is unknown', () => {
    expect(() => evaluate(`{list_join: [',', [${LATER}, 1]]}`)).toThrow('needs strings to join');
  });

  /** Whether `known` is what `planned` might have turned out to be. */
  const fits = (planned: Value, known: Value | undefined): boolean => {
    if (isUnknown(planned) || known === undefined) return known !== undefined;
    if (isList(planned))
      return (
        isList(known) && known.length === planned.length && planned.every((item, at) => fits(item, known[at]))
      );
    if (isDict(planned))
      return (
        isDict(known) &&
        known.size === planned.size &&
        [...planned].every(([key, item]) => fits(item, known.get(key)))
      );
    return identical(planned, known);
  };

  test('what is said before a resource exists still holds once it does', () => {
    let compared = 0;
    const property = fc.property(expression, json, (written, answer) => {
      let known: Value;
      const text = JSON.stringify(written);
      try {
        known = evaluate(
          text,
          answering(fromPlain(answer)),
          'parameters: {p: {type: json, default: [a, b]}}',
        ).value;
      } catch (error) {
        if (error instanceof Failure) return;
        throw error;
      }
      compared++;
      expect(
        fits(evaluate(text, NOTHING_YET, 'parameters: {p: {type: json, default: [a, b]}}').value, known),
      ).toBe(true);
    });
    fc.assert(property, { seed: 3, numRuns: 1000 });
    expect(compared).toBeGreaterThan(200);
  });
});

describe('a condition that hangs on an unknown', () => {
  const doubting = (body: string) =>
    loadBlueprint(inputsOf(hot(`conditions: {c: {equals: [{get_param: OS::stack_id}, x]}}\n${body}`)), {
      ...IDENTITY,
      id: UNKNOWN,
    });

  test('leaves its resource doubtful', () => {
    const blueprint = doubting(
      'resources: {a: {type: T, condition: c}, b: {type: T, condition: {and: [c, false]}}}',
    );
    expect(resourceOf(blueprint, 'a').doubtful).toBe(true);
    expect([...blueprint.disabled.keys()]).toEqual(['b']);
  });

  test('makes a resource depend on what either branch reads', () => {
    const others = 'a: {type: T}, b: {type: T}';
    const reader = (condition: string) =>
      `resources: {${others}, r: {type: T, properties: {p: {if: [${condition}, {get_resource: a}, {get_attr: [b, x]}]}}}}`;
    expect(resourceOf(doubting(reader('c')), 'r').dependencies).toEqual(['a', 'b']);
    expect(resourceOf(load(hot(reader('false'))), 'r').dependencies).toEqual(['b']);
  });

  test('does not fail for a branch that may not be taken', () => {
    expect(outputOf(doubting('outputs: {o: {value: {if: [c, 1, {get_attr: [nope, x]}]}}}')).value).toBe(
      UNKNOWN,
    );
  });

  test('hides the length of a list with an optional item', () => {
    expect(outputOf(doubting('outputs: {o: {value: [[a, {if: [c, b]}], [{if: [c, b, b]}]]}}')).value).toEqual(
      [UNKNOWN, ['b']],
    );
  });
});
