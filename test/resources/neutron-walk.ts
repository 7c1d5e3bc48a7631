import { expect } from 'vitest';
import { neutron } from './neutron-stack.ts';

/**
 * Takes one resource through `steps` of properties and the fields that the cloud must then show. It
 * must stay the same object, and with the properties taken out again must be as it was created.
 */
export async function walk(stack, others, [type, collection, base], steps) {
  const apply = async (properties) => {
    await stack.up({ ...others, subject: neutron(type, { ...base, ...properties }) });
    const { updated_at, revision_number, ...live } = await stack.read(collection, 'subject');
    return live;
  };
  const fresh = await apply({});
  for (const [properties, fields = properties] of steps) {
    expect(await apply(properties), JSON.stringify(properties)).toMatchObject({ ...fields, id: fresh.id });
  }
  expect(await apply({})).toEqual(fresh);
  await stack.expectSettled();
}

export async function expectReplacement(stack, collection, resources) {
  const before = await stack.read(collection, 'subject');
  await stack.up(resources);
  const after = await stack.read(collection, 'subject');
  expect(after.id).not.toBe(before.id);
  expect(await stack.list(collection, { id: before.id })).toEqual([]);
  return after;
}
