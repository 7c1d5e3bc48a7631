import { describe, expect, test } from 'vitest';
import { moveResource, setProtection } from '../../src/stacks/index.ts';
import { broken, net, param, ref, resource, startStack, subnet, volume } from '../stacks/stack.ts';
import { errorCodesOf, errorsOf } from '../support/world.ts';

const hintsIn = ({ warnings }) =>
  warnings.filter(({ code }) => code === 'looks-like-a-move').map(({ hint }) => hint);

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
    expect(stack.world.writes).toEqual([]);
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
      expect(stack.world.writes).toEqual([]);
      expect(await stack.idOf(address)).toBe(id);
    }
    await stack.finish();
  });

  test('it refuses an address that is taken, inside an object, or inside itself', async () => {
    const stack = await startStack();
    const files = { 'inner.yaml': { resources: { net: net() } } };
    await stack.up({ net: net(), inner: { type: 'inner.yaml' } }, { files });
    for (const [from, to] of [
      ['net', 'inner/net'],
      ['inner/net', 'net/x'],
      ['inner', 'inner/x'],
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
    const importing = new Map([
      ['nett', id],
      ['net', id],
      ['data', id],
      ['value', id],
      ['one', id],
      ['two', id],
    ]);
    const resources = {
      net: net({ name: 'other' }),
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
      'it differs from the template in "name".',
      'the cloud has no OS::Cinder::Volume with that id.',
      'the stack has it as "one".',
      'the template has no such resource.',
    ]);
    expect(stack.world.writes).toEqual([]);
  });
});
