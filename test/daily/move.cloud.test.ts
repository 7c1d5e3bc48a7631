import { describe, expect, test } from 'vitest';
import { commandHint } from '../../src/document/index.ts';
import { readOutputs } from '../../src/operations/index.ts';
import { crash } from '../stacks/crash.ts';
import { broken, net, param, ref, resource, startStack, subnet, volume } from '../stacks/stack.ts';
import { deployStack, moveResource, setProtection } from '../support/requests.ts';
import { errorCodesOf, errorsOf, inputsOf } from '../support/world.ts';

const hintsIn = ({ warnings }) =>
  warnings.filter(({ code }) => code === 'looks-like-a-move').map(commandHint);

describe('move', () => {
  test('a plan suggests a rename, after which the object stays and its users do not change', async () => {
    const stack = await startStack();
    await stack.up({ net: net(), subnet: subnet('10.5.0.0/24') });
    const id = await stack.idOf('net');
    const renamed = {
      lan: net(),
      subnet: resource('Neutron::Subnet', { network: ref('lan'), cidr: '10.5.0.0/24' }),
    };
    expect(hintsIn(await stack.plan(renamed))).toEqual([
      expect.stringContaining(`hearth move ${stack.name} net lan`),
    ]);

    await stack.run(moveResource, 'net', 'lan');
    expect(stack.world.writes).toEqual([]);
    expect((await stack.up(renamed)).actions).toEqual({});
    // The one write renews the mark.
    expect(stack.world.writes).toHaveLength(1);
    expect(await stack.idOf('lan')).toBe(id);
    await stack.finish();
  });

  test('a volume goes into a new nested stack, along with that stack, and out again', async () => {
    const stack = await startStack();
    const files = {
      'disk.yaml': {
        parameters: { size: { type: 'number' } },
        resources: { data: volume({ size: param('size') }) },
      },
    };
    const disk = { type: 'disk.yaml', properties: { size: 1 } };
    await stack.up({ data: volume() });
    const id = await stack.idOf('data');

    for (const [from, to, resources, address] of [
      ['data', 'disk/data', { disk }, 'disk/data'],
      ['disk', 'store', { store: disk }, 'store/data'],
      ['store/data', 'kept', { kept: volume() }, 'kept'],
    ]) {
      await stack.run(moveResource, from, to);
      await stack.up(resources, { files, allowDataLoss: false });
      expect(stack.world.writes).toEqual([expect.stringMatching(/^POST .*metadata$/)]);
      expect(await stack.idOf(address)).toBe(id);
    }
    await stack.finish();
  });

  test('it refuses an address that is taken, inside an object, or malformed', async () => {
    const stack = await startStack();
    const files = { 'inner.yaml': { resources: { net: net() } } };
    await stack.up({ net: net(), inner: { type: 'inner.yaml' } }, { files });
    for (const [from, to] of [
      ['net', 'inner/net'],
      ['inner/net', 'net/x'],
      ['inner', 'inner'],
      ['net', 'a//b'],
    ])
      expect(await errorCodesOf(stack.run(moveResource, from, to))).toEqual(['cannot-move']);
    expect(await errorCodesOf(stack.run(moveResource, 'nit', 'x'))).toEqual(['no-such-resource']);
    await stack.finish();
  });

  test('what leaves a protected and retained stack stays so', async () => {
    const stack = await startStack();
    const files = { 'inner.yaml': { resources: { net: net() } } };
    await stack.up({ inner: { type: 'inner.yaml', deletion_policy: 'Retain' } }, { files });
    await stack.run(setProtection, 'inner', true);
    const id = await stack.idOf('inner/net');

    await stack.run(moveResource, 'inner/net', 'net');
    expect((await stack.plan({})).actions).toMatchObject({ net: 'forget' });
    await stack.up({ net: net() });
    expect(await errorCodesOf(stack.up({}))).toEqual(['protected']);
    await stack.run(setProtection, 'net', false);
    await stack.down();
    expect(await stack.object(id)).toBeUndefined();
  });

  test('nothing is suggested when two could be meant', async () => {
    const stack = await startStack();
    await stack.up({ a: net(), b: net() });
    expect(hintsIn(await stack.plan({ c: net(), d: net() }))).toEqual([]);
    await stack.finish();
  });
});

describe('after a move', () => {
  const files = {
    'disk.yaml': {
      parameters: { site: { type: 'string', default: 'one', immutable: true } },
      resources: { data: volume() },
    },
  };
  const disk = (properties = {}) => ({ type: 'disk.yaml', properties });

  test('immutable parameters still hold, in a moved nested stack too', async () => {
    const stack = await startStack();
    const at = (site) => ({
      files,
      sections: { parameters: { site: { type: 'string', default: site, immutable: true } } },
    });
    await stack.up({ disk: disk() }, at('one'));
    await stack.run(moveResource, 'disk', 'store');
    expect(await errorCodesOf(stack.up({ store: disk() }, at('two')))).toEqual(['impossible-change']);
    expect(await errorCodesOf(stack.up({ store: disk({ site: 'two' }) }, at('one')))).toEqual([
      'impossible-change',
    ]);
    await stack.up({ store: disk() }, at('one'));
    await stack.finish();
  });

  test.each([
    ['a rename', { data: volume() }, ['data kept'], { kept: volume() }],
    [
      'a rename whose old name is used again',
      { data: volume() },
      ['data kept'],
      { kept: volume(), data: volume() },
    ],
    ['a move into a new stack', { data: volume() }, ['data disk/data', 'disk store'], { store: disk() }],
    ['a move out of a stack', { disk: disk() }, ['disk/data kept'], { kept: volume() }],
  ])('a failed run rolls back, and leaves %s made', async (_, before, moves, after) => {
    const stack = await startStack();
    const pairs = moves.map((move) => move.split(' '));
    const final = pairs.length > 1 ? 'store/data' : 'kept';
    await stack.up({ ...before, net: net({ name: 'old' }) }, { files });
    const id = await stack.idOf(pairs[0][0]);
    for (const [from, to] of pairs) await stack.run(moveResource, from, to);

    const failing = { ...after, net: net({ name: 'new' }), broken: broken('net', ...Object.keys(after)) };
    await errorsOf(stack.up(failing, { files, rollback: true, allowDataLoss: false }));
    expect(await stack.status()).toBe('ROLLBACK_COMPLETE');
    expect(await stack.live('net')).toMatchObject({ name: 'old' });
    expect(await stack.live(final)).toMatchObject({ id });

    await stack.up(after, { files, allowDataLoss: false });
    expect(await stack.live(final)).toMatchObject({ id });
    await stack.finish();
  });

  test('a rollback that is killed leaves the move made', async () => {
    const stack = await startStack();
    await stack.up({ data: volume() });
    const id = await stack.idOf('data');
    await stack.run(moveResource, 'data', 'kept');
    const failing = { resources: { kept: volume(), net: net(), broken: broken('net') } };
    const request = { name: stack.name, inputs: () => inputsOf(failing), rollback: true, approve() {} };
    await crash(
      stack.world,
      ({ method }) => method === 'DELETE',
      (session) => deployStack(session, request),
    );

    expect(Object.keys((await stack.plan({ kept: volume() })).actions)).not.toContain('kept');
    await stack.up({ kept: volume() }, { allowDataLoss: false });
    expect(await stack.live('kept')).toMatchObject({ id });
    await stack.finish();
  });

  test('the old template is refused until the resource is moved back, and its outputs can be read', async () => {
    const stack = await startStack();
    const sections = { outputs: { id: { value: ref('net') } } };
    await stack.up({ net: net() }, { sections });
    const id = await stack.idOf('net');
    await stack.run(moveResource, 'net', 'lan');
    expect(await stack.run(readOutputs)).toMatchObject([{ value: id }]);
    expect(await errorCodesOf(stack.up({ net: net() }, { sections }))).toEqual(['move-undone']);
    expect(await errorCodesOf(stack.up({ net: net({ name: 'edited' }) }))).toEqual(['move-undone']);
    await stack.run(moveResource, 'lan', 'net');
    await stack.finish();
  });

  test('the old template is refused for two resources that traded addresses', async () => {
    const stack = await startStack();
    const [first, second] = [net({ name: 'first' }), net({ name: 'second' })];
    await stack.up({ a: first, b: second });
    for (const move of ['a spare', 'b a', 'spare b']) await stack.run(moveResource, ...move.split(' '));
    expect(await errorCodesOf(stack.up({ a: first, b: second }))).toEqual(['move-undone', 'move-undone']);
    expect((await stack.up({ a: second, b: first })).actions).toEqual({});
    await stack.finish();
  });
});

describe('import', () => {
  test('an object is taken in place of a create, as it is, and is deleted with the stack', async () => {
    const stack = await startStack();
    const id = await stack.outside('Neutron::Net');
    const resources = { net: net(), subnet: subnet('10.6.0.0/24') };
    const options = { importing: new Map([['net', id]]) };
    expect((await stack.up(resources, options)).actions).toEqual({ net: 'import', subnet: 'create' });
    expect(await stack.idOf('net')).toBe(id);
    expect(await stack.object(id)).toMatchObject({
      name: `${stack.name}-outside`,
      subnets: [await stack.idOf('subnet')],
    });
    await stack.finish();
  });

  test.each([
    ['the run that imports it', false],
    ['a later run', true],
  ])('a rollback of %s lets go of the object', async (_, isLater) => {
    const stack = await startStack();
    const id = await stack.outside('Neutron::Net');
    const failing = { net: net(), broken: broken('net') };
    await stack.up({});
    await errorsOf(stack.up(failing, { importing: new Map([['net', id]]), rollback: !isLater }));
    if (isLater) await errorsOf(stack.up(failing, { rollback: true }));

    expect(await stack.status()).toBe('ROLLBACK_COMPLETE');
    expect(await stack.statuses()).toEqual({});
    expect(await stack.object(id)).toBeDefined();
  });

  test('after a rollback, an object that an earlier run imported is still deleted with the stack', async () => {
    const stack = await startStack();
    await stack.up({ net: net() }, { importing: new Map([['net', await stack.outside('Neutron::Net')]]) });
    await errorsOf(stack.up({ net: net(), broken: broken('net') }, { rollback: true }));
    await stack.down();
  });

  test('one that turns out to differ during the run is left outside the stack', async () => {
    const stack = await startStack();
    const id = await stack.outside('Neutron::Net');
    const resources = { mark: resource('Heat::Value', { value: 1 }), net: net({ tags: [ref('mark')] }) };
    expect(await errorCodesOf(stack.up(resources, { importing: new Map([['net', id]]) }))).toEqual([
      'cannot-import',
    ]);
    await stack.world.down(stack.name);
    expect(await stack.object(id)).toMatchObject({ tags: [] });
  });

  test('every import that cannot be made is refused before anything changes', async () => {
    const stack = await startStack();
    const id = await stack.outside('Neutron::Net');
    const subnetId = await stack.outside('Neutron::Subnet', {
      network_id: id,
      cidr: '10.8.0.0/24',
      ip_version: 4,
    });
    const importing = new Map([
      ['nett', id],
      ['subnet', subnetId],
      ['data', id],
      ['value', id],
      ['one', id],
      ['two', id],
    ]);
    const resources = {
      subnet: resource('Neutron::Subnet', { network: id, cidr: '10.9.0.0/24' }),
      one: net(),
      two: net(),
      data: volume(),
      value: resource('Heat::Value', { value: 1 }),
    };
    expect(
      (await errorsOf(stack.up(resources, { importing })))
        .map(({ message }) => message.split(': ')[1])
        .sort(),
    ).toEqual([
      'OS::Heat::Value makes no object in the cloud.',
      'it differs from the template in "cidr", which no harmless update can change.',
      'the cloud has no OS::Cinder::Volume with that id.',
      'the stack has it as "one".',
      'the template has no such resource.',
    ]);
    expect(stack.world.writes).toEqual([]);
  });
});
