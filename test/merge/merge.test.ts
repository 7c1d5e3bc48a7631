import { describe, expect, test } from 'vitest';
import { toPlain, toYaml } from '../../src/document/index.ts';
import { errorsOf } from '../convert/support.ts';
import { folderWith, mergeWith } from './support.ts';

type Files = Readonly<Record<string, string | object>>;

/** Files given as data are written as JSON, which is YAML too. */
function merge(args: string, files: Files) {
  const texts = Object.entries(files).map(([name, file]) => [
    name,
    typeof file === 'string' ? file : JSON.stringify(file, null, 1),
  ]);
  const { template, warnings } = mergeWith(args.split(' '), folderWith(Object.fromEntries(texts)));
  // biome-ignore lint/suspicious/noExplicitAny: tests reach into templates of every shape.
  return { template, data: toPlain(template) as any, warnings };
}

const none = (properties: object = {}) => ({ type: 'OS::Heat::None', properties });
const server = (metadata: object, image = 'image') => ({
  type: 'OS::Nova::Server',
  metadata,
  properties: { image: { get_param: image } },
});

describe('folding', () => {
  test('keeps the first definition, and names both places of a conflict', () => {
    const { data, warnings } = merge('a b', {
      a: 'Description: first\nParameters:\n  Same: {Default: 1}\n  Size: {Default: 1}\n',
      b: '\ufeffParameters:\r\n  Size: {Default: é}\r\n  Same: {Default: 1.0}\r\n',
    });
    expect(data).toEqual({
      HeatTemplateFormatVersion: '2012-12-12',
      Description: 'first,b',
      Parameters: { Same: { Default: 1 }, Size: { Default: 1 } },
    });
    const places = warnings.flatMap(({ span, related }) => [span, related?.[0]?.span]);
    expect(warnings.map(({ message }) => message)).toEqual(['Parameter Size from b conflicts.']);
    expect(
      places.map((span) => `${span?.source.name.at(-1)}:${span?.source.position(span.start).line}`),
    ).toEqual(['b:2', 'a:4']);
  });

  test('says which sections it leaves out', () => {
    const { data, warnings } = merge('a', {
      a: { heat_template_version: '2014-10-16', resources: { r: none() }, Outputs: { o: { Value: 1 } } },
    });
    expect(data.Resources).toBeUndefined();
    expect(warnings).toMatchObject([{ code: 'dropped-section', hint: expect.stringContaining('add --hot') }]);
  });

  test('writes a date as a date, and a string as a string', () => {
    const { template } = merge('--hot a', {
      a: "outputs: {a: {value: 2014-01-02}, b: {value: '2014-01-02'}}",
    });
    expect(toYaml(template)).toContain("value: 2014-01-02\n  b:\n    value: '2014-01-02'");
  });

  test('reports the mistakes of every file in one run', () => {
    const files = { a: 'resources:\n  untyped: {}', b: '- a list', c: 'outputs: text' };
    expect(errorsOf(() => merge('--hot a b c', files))).toEqual([
      'missing-key:2',
      'bad-structure:1',
      'bad-structure:1',
    ]);
  });
});

describe('roles', () => {
  const elements = 'OpenStack::ImageBuilder::Elements';

  test('join servers, and references follow', () => {
    const resources = {
      api: server({ 'OpenStack::Role': 'web', [elements]: ['x'] }),
      db: server({ [elements]: ['y', 'x'], own: 1 }),
      user: {
        ...none({ a: { get_resource: 'api' }, b: { get_attr: ['db', 'db'] }, c: 'db' }),
        depends_on: 'db',
      },
    };
    const { data } = merge('--hot --master-role all --slave-roles web db -- a', { a: { resources } });
    expect(data.resources).toEqual({
      all: server({ 'OpenStack::Role': 'web', [elements]: ['x', 'y', 'x'], own: 1 }),
      user: {
        ...none({ a: { get_resource: 'all' }, b: { get_attr: ['all', 'db'] }, c: 'db' }),
        depends_on: 'all',
      },
    });
  });

  test('give metadata to a holder that has none, or to its config', () => {
    const a = {
      resources: { bare: { type: 'OS::Nova::Server' }, config: { type: 'OS::Heat::StructuredConfig' } },
    };
    const { data } = merge('--hot a b', {
      a,
      b: { resources: { bare: server({ k: 1 }), config: server({ k: 2 }) } },
    });
    expect([data.resources.bare.metadata, data.resources.config.properties]).toEqual([
      { k: 1 },
      { config: { k: 2 } },
    ]);
  });

  test('each get an image parameter, even if they shared one', () => {
    const a = { parameters: { image: { type: 'string' } }, resources: { db: server({}), web: server({}) } };
    const { data } = merge('--hot --change-image-params a', { a });
    expect(data.parameters).toEqual({ dbImage: { type: 'string' }, webImage: { type: 'string' } });
    expect(data.resources.web).toEqual(server({}, 'webImage'));
  });
});

describe('includes', () => {
  const library = { resources: { thing: none({ a: { get_param: 'A' }, path: { get_param: ['A', 0] } }) } };

  test('bring in parts of files, with values for their parameters', () => {
    const resources = {
      __include__: { path: 'parts/lib', subkey: 'resources', params: { A: 1 } },
      copy: { type: 'FileInclude', Path: 'lib', SubKey: 'resources.thing', parameters: { A: 2 } },
    };
    const { data } = merge('--hot --included-template-dir parts a', {
      a: { resources },
      'parts/lib': library,
    });
    const path = { get_param: ['A', 0] };
    expect(data.resources).toEqual({ thing: none({ a: 1, path }), copy: none({ a: 2, path }) });
  });

  test.each([
    ['__include__: text', 'bad-include:1'],
    ['__include__:\n  path: missing', 'unreadable-file:2'],
    ['__include__:\n  path: lib\n  subkey: resorces', 'bad-include:3'],
    ['resources:\n  r: {type: FileInclude}', 'bad-include:2'],
    ['resources:\n  __include__: {path: a}', 'include-cycle:2'],
  ])('%j is refused', (a, error) => {
    expect(errorsOf(() => merge('--hot a', { a, lib: library }))).toEqual([error]);
  });

  test('that double at each step are refused', () => {
    const level = (next: number) =>
      `a: {__include__: {path: f${next}}}\nb: {__include__: {path: f${next}}}\nc: ${'x'.repeat(1000)}`;
    const files = Object.fromEntries(
      Array.from({ length: 40 }, (_, index) => [`f${index}`, level(index + 1)]),
    );
    expect(() => merge('f0', { ...files, f40: 'end: 1' })).toThrow('past the limit on its size');
  });
});

describe('scaling', () => {
  const resources = {
    Node0: none({ peer: 'Node0Config', all: { 'Merge::Map': { Node0: { get_resource: 'Node0' } } } }),
    last: { type: 'OS::Heat::None', depends_on: ['Node0'] },
  };

  test('repeats keys and list items, and sorts a Merge::Map by value', () => {
    const { data } = merge('--hot --scale Node=11 a', { a: { resources } });
    const order = [0, 1, 10, 2, 3, 4, 5, 6, 7, 8, 9];
    expect(data.resources.Node7).toEqual(
      none({ peer: 'Node7Config', all: order.map((n) => ({ get_resource: `Node${n}` })) }),
    );
    expect(data.resources.last.depends_on).toHaveLength(11);
  });

  test('to nothing removes them', () => {
    expect(merge('--hot --scale Node=0 a', { a: { resources } }).data.resources).toEqual({
      last: { ...resources.last, depends_on: [] },
    });
  });

  test('sorts values of different types as Python 2 did', () => {
    const sorted = [null, true, 2, { a: 9 }, { b: 1 }, { a: 1, b: 1 }, [1], [1, 0], 'B', 'a'];
    const value = { 'Merge::Map': { ...sorted.toReversed() } };
    expect(merge('--hot a', { a: { outputs: { o: { value } } } }).data.outputs.o.value).toEqual(sorted);
  });

  test('says when a copy takes the name of something else', () => {
    const { warnings } = merge('--hot --scale Node=2 a', {
      a: { resources: { Node0: none(), Node1: none() } },
    });
    expect(warnings.map(({ code }) => code)).toEqual(['merge-overlap']);
  });

  test('refuses several copies where one value belongs, and a result that is too large', () => {
    expect(errorsOf(() => merge('--hot --scale Node=2 a', { a: 'outputs:\n  o: {value: Node0}' }))).toEqual([
      'bad-scale:2',
    ]);
    expect(() => merge('--hot --scale Node=99999999999 a', { a: { resources } })).toThrow(
      'more than 10000 copies',
    );
    expect(() => merge('--hot --scale Node=10000 a', { a: { resources } })).toThrow(
      'past the limit on its size',
    );
  });
});

test('files that give nothing are refused, with the flag that was forgotten', () => {
  const files = { a: { resources: { web: { type: 'OS::Nova::Server' } } } };
  expect(() => merge('a', files)).toThrow(
    expect.objectContaining({
      diagnostics: expect.arrayContaining([
        expect.objectContaining({ code: 'empty-merge', hint: expect.stringContaining('--hot') }),
      ]),
    }),
  );
});
