import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { describe, expect, onTestFinished, test } from 'vitest';
import { Diagnostics, dict, EMPTY_DICT, toPlain } from '../../src/document/index.ts';
import {
  extendInputs,
  type GatherOptions,
  gatherInputs,
  loadBlueprint,
  type StackInputs,
  surveyBlueprint,
} from '../../src/template/index.ts';
import { hot, IDENTITY, NOTHING_YET, nestedIn, outputOf, resourceOf } from './support.ts';

function folderWith(files: Record<string, string | Buffer>) {
  const folder = mkdtempSync(join(tmpdir(), 'hearth-gather é #1 '));
  onTestFinished(() => rmSync(folder, { recursive: true, force: true }));
  for (const [name, content] of Object.entries(files)) {
    mkdirSync(dirname(join(folder, name)), { recursive: true });
    writeFileSync(join(folder, name), content);
  }
  return folder;
}

function gather(
  folder: string,
  environments: string[] = [],
  options?: GatherOptions,
  remoteFiles = undefined,
) {
  const request = {
    template: join(folder, 'main.yaml'),
    environments: environments.map((name) => join(folder, name)),
    parameters: EMPTY_DICT,
  };
  return gatherInputs({ ...request, remoteFiles }, options);
}

const reading = (file: string) => hot(`outputs:\n  o:\n    value: {get_file: '${file}'}\n`);

test('names are relative to the file that gives them, and the disk is not needed again', async () => {
  const folder = folderWith({
    'main.yaml': hot(
      'resources: {a: {type: one/部品.yaml}, b: {type: My::T}, g: {type: G, properties: {resource_def: {type: two/part.yaml}}}}',
    ),
    'envs/env.yaml': 'resource_registry: {My::T: ../two/part.yaml}',
    'one/部品.yaml': reading('my script.sh'),
    'one/my script.sh': 'one',
    'two/part.yaml': reading('my script.sh'),
    'two/my script.sh': 'two\r\n',
  });
  const inputs = await gather(folder, ['envs/env.yaml']);
  rmSync(folder, { recursive: true });
  const root = loadBlueprint(inputs, IDENTITY);
  expect(inputs.files.size).toBe(6);
  expect(['a', 'b'].map((name) => outputOf(nestedIn(root, name)).value)).toEqual(['one', 'two\r\n']);
});

test('a template that get_file reads has its own files gathered, and keeps its folder', async () => {
  const folder = folderWith({
    'main.yaml': hot('resources: {s: {type: S, properties: {template: {get_file: sub/inner.yaml}}}}'),
    'sub/inner.yaml': reading('data'),
    'sub/data': 'inner',
  });
  const root = loadBlueprint(await gather(folder), IDENTITY);
  const inner = root.nested('s', {
    template: {
      kind: 'text',
      text: resourceOf(root, 's').properties(NOTHING_YET).values.get('template') as string,
    },
    identity: IDENTITY,
    parameters: { values: EMPTY_DICT, secrecy: false },
    facade: { metadata: { value: null, secret: false }, deletionPolicy: null, updatePolicy: null },
  });
  expect(outputOf(inner).value).toBe('inner');
});

test.each([
  ['CRLF', (text: string) => text.replaceAll('\n', '\r\n')],
  ['a BOM', (text: string) => `\ufeff${text}`],
])('files saved with %s give the clean result', async (_, saved) => {
  const folder = folderWith({
    'main.yaml': saved(
      hot(
        'parameters:\n  p:\n    type: string\noutputs:\n  o:\n    value:\n      - {get_param: p}\n      - |\n        é\n        İ\n',
      ),
    ),
    'env.yaml': saved('parameters:\n  p: >\n    日本\n    語\n'),
  });
  expect(outputOf(loadBlueprint(await gather(folder, ['env.yaml']), IDENTITY)).value).toEqual([
    '日本 語\n',
    'é\nİ\n',
  ]);
});

test('a file that is not text is passed in base64, as the openstack client passes it', async () => {
  const folder = folderWith({ 'main.yaml': reading('blob'), blob: Buffer.alloc(60, 0xff) });
  expect(outputOf(loadBlueprint(await gather(folder), IDENTITY)).value).toBe(`${'/'.repeat(76)}\n////\n`);
});

describe('files that cannot be read', () => {
  const files = {
    'main.yaml': hot(
      'resources:\n  a: {type: gone.yaml}\n  b: {type: T, properties: {p: {get_file: gone.sh}}}',
    ),
  };

  test('are all reported, each where it is named', async () => {
    const { diagnostics } = await gather(folderWith(files)).catch((failure) => failure);
    expect(diagnostics.map(({ code, span }) => [code, span.source.position(span.start).line])).toEqual([
      ['unreadable-file', 3],
      ['unreadable-file', 4],
    ]);
  });

  test('are not reported again by a survey', async () => {
    const found = new Diagnostics();
    const blueprint = surveyBlueprint(await gather(folderWith(files), [], { found }), found);
    blueprint?.resources.get('b')?.properties(NOTHING_YET, found);
    expect(found.all.map(({ code }) => code)).toEqual(['unreadable-file', 'unreadable-file']);
  });
});

describe('a remote file', () => {
  const files = { 'main.yaml': hot('resources: {a: {type: "https://templates.invalid/lib/a.yaml"}}') };

  test('is refused by name', async () => {
    await expect(gather(folderWith(files))).rejects.toThrow(
      'https://templates.invalid/lib/a.yaml is a remote file, and fetching it is not allowed',
    );
  });

  test('is read by a fetcher that the caller supplies', async () => {
    const read = async (url: string) => (url.endsWith('.yaml') ? reading('b.txt') : url);
    const root = loadBlueprint(await gather(folderWith(files), [], {}, { read }), IDENTITY);
    expect(outputOf(nestedIn(root, 'a')).value).toBe('https://templates.invalid/lib/b.txt');
  });

  test('cannot name a local one', async () => {
    const folder = folderWith({ ...files, private: 'x' });
    const read = async () => reading(pathToFileURL(join(folder, 'private')).href);
    await expect(gather(folder, [], {}, { read })).rejects.toThrow('cannot name a local one');
  });
});

test('what is laid on stored inputs wins over them, and reads nothing else', async () => {
  const declared = ['a', 'b', 'c', 'd'].map((name) => `${name}: {type: string}`);
  const folder = folderWith({
    'main.yaml': hot(`parameters: {${declared}}`),
    'old.yaml': 'parameters: {a: old, b: old, c: old}\nparameter_defaults: {d: old}',
    'new.yaml': 'parameters: {b: new}',
  });
  const valuesOf = (inputs: StackInputs) => toPlain(loadBlueprint(inputs, IDENTITY).parameters.values);
  const stored = await gather(folder, ['old.yaml']);
  rmSync(join(folder, 'main.yaml'));
  rmSync(join(folder, 'old.yaml'));

  const once = await extendInputs(stored, {
    environments: [join(folder, 'new.yaml')],
    parameters: dict({ c: '010', d: 'given' }),
  });
  expect(valuesOf(once)).toEqual({ a: 'old', b: 'new', c: '010', d: 'given' });
  const twice = await extendInputs(once, { environments: [], parameters: dict({ b: 'again' }) });
  expect(valuesOf(twice)).toEqual({ a: 'old', b: 'again', c: '010', d: 'given' });
});

test('a stored value goes with its parameter, even where an environment gave it', async () => {
  const folder = folderWith({
    'main.yaml': hot('parameters: {a: {type: string}, b: {type: string}}'),
    'next.yaml': hot('parameters: {a: {type: string}}'),
    'old.yaml': 'parameters: {a: old, b: old}',
  });
  const request = { template: join(folder, 'next.yaml'), environments: [], parameters: dict({}) };
  const next = await extendInputs(await gather(folder, ['old.yaml']), request);
  expect(toPlain(loadBlueprint(next, IDENTITY).parameters.values)).toEqual({ a: 'old' });
});
