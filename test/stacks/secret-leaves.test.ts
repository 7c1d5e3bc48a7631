import { describe, expect, test } from 'vitest';
import { toJson, toPlain } from '../../src/document/index.ts';
import { readOutputs } from '../../src/operations/index.ts';
import { holdStack } from '../../src/operations/session/locking.ts';
import { redactingErrors } from '../../src/operations/session/session.ts';
import { masked, Secrets } from '../../src/tree/index.ts';
import { exportStack } from '../support/requests.ts';
import { createWorld, errorsOf } from '../support/world.ts';
import { net, param, ref, resource, server, startStack } from './stack.ts';

const MASK = '******';
const OLD = 'hunter2-old';
const NEW = 'hunter2-new';
const attr = (...path) => ({ get_attr: path });

/** Options for a template whose one parameter, `pw`, is hidden. */
const given = (pw, { outputs = {}, files = {} } = {}) => ({
  sections: {
    parameters: { pw: { type: 'string', hidden: true } },
    outputs: Object.fromEntries(Object.entries(outputs).map(([name, value]) => [name, { value }])),
  },
  parameters: { pw },
  files,
});

const changeOf = ({ changes }, address, name) =>
  changes.find((change) => change.resource === address).properties.find((one) => one.name === name);

const shownOutputs = async (stack) =>
  Object.fromEntries(
    (await stack.run(readOutputs)).map(({ name, value, secret }) => [name, toPlain(masked(value, secret))]),
  );

/** Rewrites the stack's records as a release that kept no paths left them. */
async function dropPaths(stack, secretKeysOf) {
  await stack.world.command((session) =>
    holdStack(session, stack.name, {}, async ({ records, journal }) => {
      for (const record of records.all)
        journal.save(record, {
          mayLackMarks: true,
          secrecy: new Map(secretKeysOf(record).map((key) => [key, true])),
        });
      await journal.commit();
    }),
  );
}

describe('a secret in a member is masked, and nothing beside it', () => {
  const member = (value) => ({ value: { pw: param('pw'), plain: value } });
  const valueTemplate = {
    parameters: { value: { type: 'json' } },
    resources: { inner: resource('Heat::Value', { value: param('value') }) },
  };
  const OWNERS = {
    'a resource group': (properties) =>
      resource('Heat::ResourceGroup', { resource_def: { type: 'OS::Heat::Value', properties } }),
    'a scaling group': (properties) =>
      resource('Heat::AutoScalingGroup', {
        min_size: 1,
        max_size: 1,
        resource: { type: 'OS::Heat::Value', properties },
      }),
    'a chain': (properties) =>
      resource('Heat::ResourceChain', { resources: ['OS::Heat::Value'], resource_properties: properties }),
    'a template': (properties) => ({ type: 'inner.yaml', properties }),
    'a stack given as text': (parameters) =>
      resource('Heat::Stack', {
        template: JSON.stringify({ heat_template_version: '2021-04-16', ...valueTemplate }),
        parameters,
      }),
  };

  test.each(Object.keys(OWNERS))('in %s', async (kind) => {
    const stack = await startStack();
    const options = given(OLD, { files: { 'inner.yaml': valueTemplate } });
    const plan = await stack.up({ owner: OWNERS[kind](member('in-clear')) }, options);
    const inner = plan.changes.at(-1).resource;
    expect(changeOf(plan, inner, 'value').after).toEqual({ pw: MASK, plain: 'in-clear' });

    const exported = toJson(await stack.run(exportStack, false));
    expect(JSON.stringify(plan.changes) + exported).not.toContain(OLD);
    expect(JSON.stringify(plan.changes[0].properties)).toContain('in-clear');
    await stack.finish();
  });
});

test("a group's plan shows its members' plain changes and notes, and its errors their plain words", async () => {
  const stack = await startStack();
  const group = (image) => ({
    group: resource('Heat::ResourceGroup', { resource_def: server({ image, admin_pass: param('pw') }) }),
  });
  await stack.up(group('cirros'), given(OLD));
  const plan = await stack.plan(group('fedora'), given(OLD));
  expect(changeOf(plan, 'group/0', 'image')).toMatchObject({
    before: 'cirros',
    after: 'fedora',
    note: expect.stringContaining('erases its root disk'),
  });
  const [error] = await errorsOf(stack.plan(group('no-such-image'), given(OLD)));
  expect(error.message).toContain('no-such-image');
  await stack.finish();
});

describe("what a group's members would hide is masked in its definition", () => {
  const files = { 'inner.yaml': { parameters: { pw: { type: 'string', hidden: true } } } };
  const group = (count, resource_def) => resource('Heat::ResourceGroup', { count, resource_def });
  const inner = (pw) => ({ type: 'inner.yaml', properties: { pw } });

  test.each([
    ['when it has no members', group(0, inner(OLD))],
    [
      'when their number is not known yet',
      group({ yaql: { expression: '$.data.len() * 0 + 1', data: ref('net') } }, inner(OLD)),
    ],
    ['when each has its own', group(2, inner(`${OLD}-%index%`))],
    ['when their type hides it', group(0, server({ admin_pass: OLD }))],
  ])('%s', async (_, owner) => {
    const stack = await startStack();
    const resources = { net: net(), owner };
    const { changes } = await stack.up(resources, { files });
    await stack.expectSettled();
    expect(JSON.stringify(changes) + toJson(await stack.run(exportStack, false))).not.toContain(OLD);
    await stack.down();
  });
});

test('a plan says when only a masked part of a value changes', async () => {
  const stack = await startStack();
  const resources = { settings: resource('Heat::Value', { value: { pw: param('pw'), port: 80 } }) };
  const outputs = { port: attr('settings', 'value', 'port'), all: attr('settings', 'value') };
  await stack.up(resources, given(OLD, { outputs }));
  expect(changeOf(await stack.up(resources, given(NEW, { outputs })), 'settings', 'value')).toMatchObject({
    before: { pw: MASK, port: 80 },
    after: { pw: MASK, port: 80 },
    note: 'a secret in it changes',
  });
  expect(await shownOutputs(stack)).toEqual({ port: 80, all: { pw: MASK, port: 80 } });
  await stack.finish();
});

test('a mark follows its item when a list is sorted', async () => {
  const stack = await startStack();
  const resources = { net: net({ tags: ['zulu', param('pw'), 'alpha'] }) };
  const plan = await stack.up(resources, given(OLD));
  expect(changeOf(plan, 'net', 'tags').after.toSorted()).toEqual([MASK, 'alpha', 'zulu']);
  expect(toJson(await stack.run(exportStack, false))).not.toContain(OLD);
  await stack.finish();
});

test("a secret that is written into a stack's text is masked in its members and outputs", async () => {
  const stack = await startStack();
  const text = JSON.stringify({
    heat_template_version: '2021-04-16',
    resources: { inner: resource('Heat::Value', { value: { pw: 'PW', plain: 'in-clear' } }) },
    outputs: { pw: { value: 'PW' } },
  });
  const template = { str_replace: { template: text, params: { PW: param('pw') } } };
  const outputs = { pw: attr('owner', 'outputs', 'pw') };
  const plan = await stack.up({ owner: resource('Heat::Stack', { template }) }, given(OLD, { outputs }));
  expect(changeOf(plan, 'owner/inner', 'value').after).toEqual({ pw: MASK, plain: 'in-clear' });
  expect(await shownOutputs(stack)).toEqual({ pw: MASK });
  await stack.finish();
});

describe('a multipart message', () => {
  const mime = (...parts) => resource('Heat::MultipartMime', { parts });
  const resources = {
    hidden: resource('Heat::CloudConfig', { cloud_config: { password: param('pw') } }),
    open: resource('Heat::CloudConfig', { cloud_config: { hostname: 'in-clear' } }),
    inner: mime({ config: ref('hidden') }),
    outer: mime({ config: ref('inner'), type: 'multipart' }, { config: ref('open') }),
    plain: mime({ config: ref('open') }),
    user: resource('Heat::Value', { value: attr('outer', 'config') }),
  };
  const outputs = { outer: attr('outer', 'config'), plain: attr('plain', 'config') };

  test('is as secret as the configs that it is made of', async () => {
    const stack = await startStack();
    const plans = [];
    for (const pw of [OLD, NEW]) plans.push((await stack.up(resources, given(pw, { outputs }))).changes);
    expect(await shownOutputs(stack)).toEqual({ outer: MASK, plain: expect.stringContaining('in-clear') });
    expect(JSON.stringify(plans) + toJson(await stack.run(exportStack, false))).not.toContain('hunter2');
    await stack.finish();
  });

  test('is masked in records that were written without paths, which had lost its mark', async () => {
    const stack = await startStack();
    await stack.up(resources, given(OLD, { outputs }));
    await dropPaths(stack, ({ name }) => (name === 'hidden' ? ['cloud_config'] : []));

    const plan = await stack.plan(resources, given(NEW, { outputs }));
    expect(changeOf(plan, 'hidden', 'cloud_config').before).toBe(MASK);
    expect(JSON.stringify(plan.changes) + toJson(await stack.run(exportStack, false))).not.toContain(
      'hunter2',
    );
    await stack.finish();
  });
});

test.each(['', 'a', 'ab'])('a secret is found in base64, after "%s"', (start) => {
  const secrets = new Secrets();
  secrets.add(OLD);
  expect(secrets.appearIn(btoa(`${start}${OLD} and more`))).toBe(true);
  expect(secrets.appearIn(btoa(`${start}${NEW} and more`))).toBe(false);
});

test("an unexpected error's message and stack lose the secrets that the command has met", async () => {
  const session = await (await createWorld()).session();
  session.secrets.addMarked(OLD, true);
  const error = await redactingErrors(session, async () => BigInt(OLD)).catch((thrown) => thrown);
  expect(error.message).toBe(`Cannot convert ${MASK} to a BigInt`);
  expect(error.stack).not.toContain(OLD);
});
