import { describe, expect, test } from 'vitest';
import { resumeStack, suspendStack } from '../support/requests.ts';
import { createWorld, errorCodesOf, errorsOf } from '../support/world.ts';

/** One resource, `r`, with its reference and all its attributes as outputs. */
const one = (type: string, properties: object, others = {}) => ({
  resources: { ...others, r: { type: `OS::Heat::${type}`, properties } },
  outputs: { ref: { value: { get_resource: 'r' } }, all: { value: { get_attr: ['r'] } } },
});

async function secondsOf(world, work: () => Promise<unknown>) {
  const start = world.clock.now();
  await work();
  return (world.clock.now() - start) / 1000;
}

describe('Value', () => {
  test('keeps its value as written, and changes in place', async () => {
    const world = await createWorld();
    const first = await world.up('s', one('Value', { value: '1', type: 'number' }));
    expect(first.outputs).toEqual({ ref: expect.stringMatching(/^s-r-[a-z2-7]{12}$/), all: { value: '1' } });

    const second = await world.up('s', one('Value', { value: { a: [null] }, type: 'json' }));
    expect(second.actions).toEqual({ r: 'update' });
    expect(second.outputs).toEqual({ ref: first.outputs.ref, all: { value: { a: [null] } } });
    expect(world.writes).toEqual([]);
  });
});

describe('None', () => {
  test('takes anything, has null for every attribute, and is never replaced', async () => {
    const world = await createWorld();
    const template = (properties) => ({
      ...one('None', properties),
      outputs: { ref: { value: { get_resource: 'r' } }, any: { value: { get_attr: ['r', 'any', 'thing'] } } },
    });
    const first = await world.up('s', template({ a: 1 }));
    expect(first.outputs).toEqual({ ref: expect.any(String), any: null });
    expect((await world.up('s', template({ b: [2] }))).outputs).toEqual(first.outputs);
  });
});

describe('RandomString', () => {
  test('is kept until a property changes, and never shown in a plan or an event', async () => {
    const world = await createWorld();
    const template = (salt) =>
      one(
        'RandomString',
        { salt },
        { user: { type: 'OS::Heat::Value', properties: { value: { get_resource: 'r' } } } },
      );
    const { outputs } = await world.up('s', template('a'));
    expect(outputs).toEqual({ ref: expect.stringMatching(/^[A-Za-z0-9]{32}$/), all: { value: outputs.ref } });
    expect((await world.up('s', template('a'))).outputs).toEqual(outputs);

    const { outputs: salted, ...preview } = await world.up('s', template('b'));
    expect(preview.actions.r).toBe('replace');
    expect(salted.ref).not.toBe(outputs.ref);
    const shown = JSON.stringify([preview.changes, world.events, await world.resources('s')]);
    expect(shown).not.toContain(outputs.ref);
    expect(shown).not.toContain(salted.ref);
  });

  test.each([
    [{ sequence: 'hexdigits', length: 200 }, /^[0-9A-F]{200}$/],
    [{ character_classes: [{ class: 'octdigits' }], length: 200 }, /^[0-7]{200}$/],
    [{ character_classes: [], character_sequences: [{ sequence: '🔑é' }], length: 9 }, /^[🔑é]{9}$/u],
    [{ character_sequences: [{ sequence: '!', min: 7 }], length: 8 }, /^(?=.{8}$)!*[A-Za-z0-9]!*$/],
  ])('%j matches %s', async (properties, pattern) => {
    const world = await createWorld();
    expect((await world.up('s', one('RandomString', properties))).outputs.ref).toMatch(pattern);
  });

  test.each([{ character_classes: [] }, { character_sequences: [{ sequence: '' }] }])(
    '%j has nothing to draw from',
    async (properties) => {
      const world = await createWorld();
      const [error] = await errorsOf(world.up('s', one('RandomString', properties)));
      expect(error.message).toContain('no characters to draw from');
    },
  );
});

describe('TestResource', () => {
  test.each([
    [{ value: 'b' }, 'update'],
    [{ update_replace: true }, 'update'],
    [{ value: 'b', update_replace: true }, 'replace'],
    [{ update_replace_value: 'b' }, 'replace'],
  ])('the change %j leads to: %s', async (change, action) => {
    const world = await createWorld();
    const before = await world.up('s', one('TestResource', { value: 'a' }));
    const after = await world.up('s', one('TestResource', { value: 'a', ...change }));
    expect(after.actions).toEqual({ r: action });
    expect(after.outputs.ref === before.outputs.ref).toBe(action === 'update');
    expect(after.outputs.all).toEqual({ output: change.value ?? 'a' });
  });

  test('fails to be created or updated on request, but is always deleted', async () => {
    const world = await createWorld();
    expect(await errorCodesOf(world.up('s', one('TestResource', { fail: true })))).toContain('test-failure');
    await world.up('s', one('TestResource', { value: 'a' }));
    const failing = world.up('s', one('TestResource', { value: 'b', fail: true }));
    expect(await errorCodesOf(failing)).toContain('test-failure');
    expect(await world.outputs('s')).toMatchObject({ all: { output: 'a' } });
    await world.down('s');
  });

  test('waits as long as each action asks', async () => {
    const world = await createWorld();
    const template = (value) =>
      one('TestResource', { value, wait_secs: 5, action_wait_secs: { update: 70 } });
    expect(await secondsOf(world, () => world.up('s', template('a')))).toBe(5);
    expect(await secondsOf(world, () => world.up('s', template('b')))).toBe(70);
    expect(await secondsOf(world, () => world.down('s'))).toBe(5);
  });

  test('with a negative wait, goes on until the stack times out', async () => {
    const world = await createWorld();
    const run = () => errorsOf(world.up('s', one('TestResource', { wait_secs: -1 }), { timeoutMinutes: 2 }));
    expect(await secondsOf(world, run)).toBeGreaterThanOrEqual(120);
  });
});

describe('Delay', () => {
  test('delays only the actions that it lists', async () => {
    const world = await createWorld();
    const template = one('Delay', { min_wait: 30, actions: ['DELETE', 'SUSPEND'] });
    expect(await secondsOf(world, () => world.up('s', template))).toBe(0);
    expect(await world.outputs('s')).toEqual({ ref: 'r', all: {} });
    expect(await secondsOf(world, () => world.command((session) => suspendStack(session, 's', {})))).toBe(30);
    expect(await secondsOf(world, () => world.command((session) => resumeStack(session, 's', {})))).toBe(0);
    expect(await secondsOf(world, () => world.down('s'))).toBe(30);
  });

  test('adds jitter up to max_jitter times the multiplier', async () => {
    const world = await createWorld();
    const template = one('Delay', { min_wait: 10, max_jitter: 2, jitter_multiplier: 50 });
    const seconds = await secondsOf(world, () => world.up('s', template));
    expect(seconds).toBeGreaterThan(10);
    expect(seconds).toBeLessThanOrEqual(110);
  });
});

describe('software configs', () => {
  const configOf = async (...args: Parameters<typeof one>) =>
    (await (await createWorld()).up('s', one(...args))).outputs.all.config;
  const withBoundary = (text: string) => text.replaceAll(/boundary="(.*)"/.exec(text)[1], 'B');

  test('a SoftwareConfig gives its text, or null', async () => {
    expect(await configOf('SoftwareConfig', { config: 'echo é\n' })).toBe('echo é\n');
    expect(await configOf('SoftwareConfig', {})).toBeNull();
  });

  test("a SoftwareConfig's Number input needs a number as its default", async () => {
    const inputs = [{ name: 'n', type: 'Number', default: 'x' }];
    const [error] = await errorsOf(configOf('SoftwareConfig', { inputs }));
    expect(error.message).toContain('must be a number');
  });

  // The expected texts are Heat's.
  test.each([
    [{ b: [1, { c: 'x\ny' }], a: 'é' }, 'a: "\\xE9"\nb:\n- 1\n- c: \'x\n\n    y\'\n'],
    [{}, '{}\n'],
    [undefined, 'null\n'],
  ])('a CloudConfig writes %j', async (cloud_config, text) => {
    expect(await configOf('CloudConfig', { cloud_config })).toBe(`#cloud-config\n${text}`);
  });

  test('a MultipartMime writes what Heat writes', async () => {
    const parts = [
      { config: 'é\n', filename: 'a"b.sh', subtype: 'x-shellscript' },
      { config: 'a\r\nb', filename: 'c.cfg' },
      { config: '' },
    ];
    expect(withBoundary(await configOf('MultipartMime', { parts })).split('\n--B')).toEqual([
      'Content-Type: multipart/mixed; boundary="B"\nMIME-Version: 1.0\n',
      '\nContent-Type: text/x-shellscript; charset="utf-8"\nMIME-Version: 1.0\nContent-Transfer-Encoding: base64\n' +
        'Content-Disposition: attachment; filename="a\\"b.sh"\n\nw6kK\n',
      '\nContent-Type: text/c; charset="us-ascii"\nMIME-Version: 1.0\nContent-Transfer-Encoding: 7bit\n' +
        'Content-Disposition: attachment; filename="c.cfg"\n\na\nb',
      '\nContent-Type: text/plain; charset="us-ascii"\nMIME-Version: 1.0\nContent-Transfer-Encoding: 7bit\n\n',
      '--\n',
    ]);
  });

  test('a line break in a filename or a subtype adds no header', async () => {
    const parts = [{ config: 'x', filename: 'a\nX-Added: 1', subtype: 'b\nX-Added: 2' }];
    expect(await configOf('MultipartMime', { parts })).not.toContain('X-Added');
  });

  test('a MultipartMime takes in other configs, flattens a multipart, and follows their changes', async () => {
    const world = await createWorld();
    const template = (script) =>
      one(
        'MultipartMime',
        {
          parts: [
            { config: { get_resource: 'inner' }, type: 'multipart' },
            { config: { get_resource: 'cloud' } },
          ],
        },
        {
          script: { type: 'OS::Heat::SoftwareConfig', properties: { config: script } },
          cloud: { type: 'OS::Heat::CloudConfig', properties: { cloud_config: { a: 1 } } },
          inner: {
            type: 'OS::Heat::MultipartMime',
            properties: { parts: [{ config: { get_resource: 'script' } }, { config: 'two' }] },
          },
        },
      );
    const bodies = ({ outputs }) =>
      withBoundary(outputs.all.config)
        .split('\n--B')
        .slice(1, -1)
        .map((part) => part.slice(part.indexOf('\n\n') + 2));

    expect(bodies(await world.up('s', template('one')))).toEqual(['one', 'two', '#cloud-config\na: 1\n']);
    const changed = await world.up('s', template('uno'));
    expect(changed.actions).toEqual({ script: 'replace', inner: 'replace', r: 'replace' });
    expect(bodies(changed)[0]).toBe('uno');
  });
});
