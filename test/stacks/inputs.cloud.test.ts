import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { showStack } from '../../src/operations/index.ts';
import { extendInputs } from '../../src/template/index.ts';
import { errorCodesOf } from '../support/world.ts';
import { net, param, startStack } from './stack.ts';

test('a resource may depend on one that a condition turns on and off (scenario 15)', async () => {
  const stack = await startStack();
  const resources = { a: net({}, { condition: 'wanted' }), b: net({}, { depends_on: 'a' }) };
  const sections = { parameters: { wanted: { type: 'boolean' } }, conditions: { wanted: param('wanted') } };
  const up = (wanted) => stack.up(resources, { sections, parameters: { wanted } });

  expect((await up(false)).actions).toEqual({ b: 'create' });
  const b = await stack.idOf('b');
  expect((await up(true)).actions).toEqual({ a: 'create' });
  const a = await stack.idOf('a');
  expect(await stack.object(a)).toBeDefined();
  expect((await up(false)).actions).toEqual({ a: 'delete' });
  expect(await stack.object(a)).toBeUndefined();
  expect(await stack.live('b')).toMatchObject({ id: b });

  expect(await errorCodesOf(stack.up({ b: resources.b }))).toEqual(['unknown-resource']);
  await stack.finish();
});

test('an update from the stored inputs keeps values and tags, and drops a parameter (scenario 16)', async () => {
  const stack = await startStack();
  const text = { type: 'string' };
  await stack.up(
    { net: net({ name: param('p'), tags: [param('q')] }) },
    {
      sections: { parameters: { p: text, q: text } },
      parameters: { p: stack.name, q: 'q' },
      tags: ['a', 'b'],
    },
  );

  const folder = mkdtempSync(join(tmpdir(), 'hearth-'));
  onTestFinished(() => rmSync(folder, { recursive: true }));
  const template = join(folder, 'next.json');
  const resources = { net: net({ name: param('p') }) };
  writeFileSync(
    template,
    JSON.stringify({ heat_template_version: '2021-04-16', parameters: { p: text }, resources }),
  );
  const inputs = (stored) => extendInputs(stored, { template, environments: [], parameters: new Map() });
  await stack.up({}, { inputs });

  expect(await stack.live('net')).toMatchObject({ name: stack.name, tags: [] });
  const { parameters, tags } = await stack.run(showStack);
  expect(parameters).toMatchObject({ p: stack.name });
  expect(parameters).not.toHaveProperty('q');
  expect(tags).toEqual(['a', 'b']);
  await stack.finish();
});

test("a parameter's object that has vanished is not looked up again (scenario 14)", async () => {
  const stack = await startStack();
  const id = await stack.outside('Neutron::Net');
  const sections = {
    parameters: { network: { type: 'string', constraints: [{ custom_constraint: 'neutron.network' }] } },
  };
  const up = (network, name) => stack.up({ net: net({ name }) }, { sections, parameters: { network } });
  await up(`${stack.name}-outside`, stack.name);
  await stack.remove(id);

  expect((await stack.run(showStack)).parameters).toMatchObject({ network: `${stack.name}-outside` });
  await up(`${stack.name}-outside`, `${stack.name}-renamed`);
  expect(await stack.live('net')).toMatchObject({ name: `${stack.name}-renamed` });
  expect(await errorCodesOf(up(`${stack.name}-never`, stack.name))).toEqual(['not-found']);
  await up('private', stack.name);
  await stack.finish();
});
