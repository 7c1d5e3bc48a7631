import { describe, expect, test } from 'vitest';
import { renderDiagnostic } from '../../src/document/index.ts';
import { secretPathsOf } from '../../src/template/index.ts';
import {
  answering,
  type Extras,
  evaluate,
  hot,
  load,
  NOTHING_YET,
  nestedIn,
  outputOf,
  resourceOf,
  survey,
} from './support.ts';

const MARKER = 'marker-8c1f';
const HIDDEN = `parameters:\n  pw: {type: string, hidden: true, default: ${MARKER}}\n  open: {type: string, default: x}`;
const PASSWORD = '{get_param: pw}';

describe('secrecy', () => {
  test.each([
    [PASSWORD, true],
    ['{get_param: open}', false],
    [`{digest: [md5, {list_join: ['', [a, ${PASSWORD}]]}]}`, true],
    [`{yaql: {expression: $.data.len(), data: ${PASSWORD}}}`, true],
    [`{if: [false, ${PASSWORD}, x]}`, false],
    [`{if: [{equals: [${PASSWORD}, '']}, none, some]}`, false],
  ])('of %s is %s', (expression, secret) => {
    expect(evaluate(expression, NOTHING_YET, HIDDEN).secret).toBe(secret);
  });

  test.each([
    [`[${PASSWORD}, {get_param: open}]`, ['0']],
    [`[{if: [false, a]}, b, {k: ${PASSWORD}}]`, ['1.k']],
    [`{map_merge: [{a: x, b: ${PASSWORD}}, {b: y, c: ${PASSWORD}}]}`, ['c']],
    [`{list_concat: [[a], [b, ${PASSWORD}]]}`, ['2']],
    [`{map_replace: [{a: x, b: ${PASSWORD}}, {keys: {b: c}}]}`, ['c']],
    [`{map_replace: [{a: x}, {keys: {a: ${PASSWORD}}}]}`, ['']],
    [`{repeat: {for_each: {N: [a, ${PASSWORD}]}, template: {name: x-N, size: 1}}}`, ['1.name']],
    [`{str_replace: {template: 'a b', params: {a: x, b: ${PASSWORD}}}}`, ['']],
    [`{str_split: ['-', ${PASSWORD}]}`, ['']],
    [`{filter: [[${PASSWORD}], [a, b]]}`, ['']],
    [`{yaql: {expression: $.data, data: [a, ${PASSWORD}]}}`, ['']],
  ])('belongs to the leaves of %s', (expression, paths) => {
    const { secret } = evaluate(expression, NOTHING_YET, HIDDEN);
    expect(secretPathsOf(secret).map((path) => path.join('.'))).toEqual(paths);
  });

  test('comes from a secret attribute', () => {
    expect(evaluate('{str_split: [",", {get_attr: [r, key]}]}', answering('a,b', true)).secret).toBe(true);
  });

  test('is kept for each property, and follows one into a nested stack', () => {
    const child = hot(
      'parameters: {a: {type: string}, b: {type: string}}\noutputs: {o: {value: {get_param: a}}}',
    );
    const parent = load(
      hot(`${HIDDEN}\nresources: {r: {type: c.yaml, properties: {a: ${PASSWORD}, b: x}}}`),
      { files: { 'c.yaml': child } },
    );
    expect(secretPathsOf(resourceOf(parent, 'r').properties(NOTHING_YET).secrecy)).toEqual([['a']]);
    expect(outputOf(nestedIn(parent, 'r'))).toEqual({ value: MARKER, secret: true });
    expect(nestedIn(parent, 'r').shownParameters.get('a')).toBe('******');
  });

  test('covers a parameter default that any template hides', () => {
    const extras = {
      environments: ['parameter_defaults: {pw: s, open: o}'],
      files: { 'other.yaml': hot(HIDDEN) },
    };
    const { parameters } = load(hot('parameters: {pw: {type: string}, open: {type: string}}'), extras);
    expect(secretPathsOf(parameters.secrecy)).toEqual([['pw']]);
  });

  test('covers encrypted_param_names', () => {
    const environments = ['parameters: {p: s}\nencrypted_param_names: [p]'];
    expect(
      secretPathsOf(load(hot('parameters: {p: {type: string}}'), { environments }).parameters.secrecy),
    ).toEqual([['p']]);
  });
});

describe('no diagnostic shows a hidden value', () => {
  const output = (expression: string) =>
    `${HIDDEN}\nresources: {r: {type: T}}\noutputs: {o: {value: ${expression}}}`;
  const declared = (rest: string) =>
    `parameters:\n  pw: {hidden: true, ${rest}}\noutputs: {o: {value: ${PASSWORD}}}`;

  test.each<[string, string, Extras?]>([
    ['a bad default', declared(`type: number, default: ${MARKER}`)],
    ['a broken constraint', declared(`type: string, default: ${MARKER}, constraints: [{length: {max: 1}}]`)],
    ['a slip beside the default', declared(`type: string, default: ${MARKER}, lable: x`)],
    ['a syntax error in the default', declared(`type: string, default: @${MARKER}`)],
    [
      'a bad value in an environment',
      declared('type: json'),
      { environments: [`parameters:\n  pw: ${MARKER}`] },
    ],
    [
      'a syntax error in an environment',
      declared('type: string'),
      { environments: [`parameters:\n  pw: @${MARKER}`] },
    ],
    [
      'a misspelt name in an environment',
      declared('type: string'),
      { environments: [`parameter_defaults:\n  pww: ${MARKER}`] },
    ],
    [
      'a mistake on its line',
      declared('type: string'),
      { environments: [`{parameters: {pw: ${MARKER}}, wrong: 1}`] },
    ],
    ['a parameter that it names', output(`{get_param: ${PASSWORD}}`)],
    ['a resource that it names', output(`{get_resource: ${PASSWORD}}`)],
    ['a file that it names', output(`{get_file: ${PASSWORD}}`)],
    ['a condition that it names', output(`{if: [${PASSWORD}, a, b]}`)],
    ['a yaql error', output(`{yaql: {expression: '{}[$.data]', data: ${PASSWORD}}}`)],
    ['a clash of keys', output(`{map_replace: [{a: 1, b: 2}, {keys: {a: ${PASSWORD}, b: ${PASSWORD}}}]}`)],
    [
      'a literal for a nested template',
      `resources:\n  r: {type: c.yaml, properties: {pw: ${MARKER}}}`,
      { files: { 'c.yaml': hot(declared('type: number')) } },
    ],
  ])('for %s', (_, body, extras) => {
    const findings = survey(hot(body), extras).filter(({ code }) => code !== 'unused-parameter');
    expect(findings).not.toEqual([]);
    expect(findings.map((finding) => renderDiagnostic(finding)).join('\n')).not.toContain(MARKER);
  });

  test('but an ordinary value is shown', () => {
    const [finding] = survey(hot('parameters: {p: {type: number}}\noutputs: {o: {value: {get_param: p}}}'), {
      environments: ['parameters: {p: many}'],
    });
    expect(finding && renderDiagnostic(finding)).toContain('p: many');
  });
});
