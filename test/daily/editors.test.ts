import { execFileSync } from 'node:child_process';
import { chmodSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { Ajv } from 'ajv';
import { describe, expect, test } from 'vitest';
import { parse } from 'yaml';
import { net, param, resource } from '../stacks/stack.ts';
import { checkout, hearthBin, Shell } from '../support/cli.ts';
import { corpusPath } from '../support/corpus.ts';
import { testWithCorpus } from '../support/corpus-tests.ts';

const compiled = new Map();

async function checkerFor(kind) {
  if (!compiled.has(kind))
    compiled.set(
      kind,
      new Ajv({ strict: false, code: { optimize: false } }).compile(await new Shell().json('schema', kind)),
    );
  return compiled.get(kind);
}

/** As an editor reads it. */
const read = (path) =>
  parse(readFileSync(path, 'utf8'), { merge: true, uniqueKeys: false, logLevel: 'silent' });

describe('the JSON Schemas', () => {
  testWithCorpus('take the public templates that Heat can create', async () => {
    const accepts = await checkerFor('template');
    const folder = corpusPath('heat/templates');
    const rows = readFileSync(`${folder}/verdicts.jsonl`, 'utf8')
      .trim()
      .split('\n')
      .map((line) => JSON.parse(line));
    const sound = rows
      .filter(({ create }) => create?.verdict === 'valid')
      .map(({ root, template }) => `${root}/${template}`);
    expect(sound.length).toBeGreaterThan(100);
    expect(sound.filter((path) => !accepts(read(`${folder}/${path}`)))).toEqual([]);
  });

  test.each([
    [true, net({ name: param('name'), shared: 'yes' })],
    [true, { type: 'own.yaml', properties: { anything: 1 } }],
    [false, net({ nmae: 'x' })],
    [false, net({ tags: 'x' })],
    [false, resource('Neutron::SecurityGroup', { rules: [{ direction: 'sideways' }] })],
    [false, resource('Cinder::VolumeAttachment')],
    [false, { ...net(), depend_on: 'x' }],
  ])('say %s of %j', async (isSound, one) => {
    expect((await checkerFor('template'))({ heat_template_version: 'rocky', resources: { one } })).toBe(
      isSound,
    );
  });

  test('take the example project, and no setting that is misspelt', async () => {
    const accepts = await checkerFor('project');
    const project = read(join(checkout, 'examples/project/hearth.yaml'));
    expect(accepts(project)).toBe(true);
    expect(accepts({ ...project, targets: { staging: { stacks: { app: { parameter: {} } } } } })).toBe(false);
  });
});

test.each([
  ['hearth hi', ['history']],
  ['hearth snapshot cr', ['create']],
  ['hearth up --fi', ['--fix-drift']],
  ['hearth up --target ', ['live']],
  ['hearth outputs --target live ', ['web']],
  ['hearth graph --format m', ['mermaid']],
  ['hearth types OS::Nova::ServerG', ['ServerGroup']],
])('bash completes "%s"', async (line, words) => {
  const shell = new Shell();
  shell.write(
    'hearth.yaml',
    'stacks: {web: {template: t.yaml}, "$(touch x)": {template: t.yaml, name: x}}\ntargets: {live: {}}',
  );
  chmodSync(
    join(shell.folder, shell.write('hearth', `#!/bin/sh\nexec "${process.execPath}" "${hearthBin}" "$@"`)),
    0o755,
  );
  const script =
    'source <(hearth completion bash); COMP_LINE=$1; COMP_POINT=${#1}; _hearth; printf "%s\\n" "${COMPREPLY[@]}"';
  const options = {
    cwd: shell.folder,
    env: { PATH: `${shell.folder}:${process.env.PATH}` },
    encoding: 'utf8',
  } as const;
  expect(execFileSync('bash', ['--norc', '-c', script, 'bash', line], options).trim().split('\n')).toEqual(
    words,
  );
});
