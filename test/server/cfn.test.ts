import { expect, test } from 'vitest';
import { takeAction } from './signing.ts';
import { serveSandbox } from './support.ts';

const template = (more = {}) => ({
  HeatTemplateFormatVersion: '2012-12-12',
  Description: 'Fish & <chips>',
  Parameters: {
    Word: { Type: 'String', Default: 'none' },
    Key: { Type: 'String', Default: 'k', NoEcho: true },
  },
  Resources: {
    Thing: {
      Type: 'OS::Heat::TestResource',
      Metadata: { a: [1, '<'] },
      Properties: { value: { Ref: 'Word' }, ...more },
    },
  },
  Outputs: { Said: { Value: { 'Fn::GetAtt': ['Thing', 'output'] } }, Odd: { Value: { '<a>': 1 } } },
});

const word = (value) => ({
  'Parameters.member.1.ParameterKey': 'Word',
  'Parameters.member.1.ParameterValue': value,
});

async function signedIn() {
  const { server, keystone, member } = await serveSandbox();
  const keys = keystone.issueKeys({ user: 'alice', project: 'ours', roles: ['member'] });
  const xml = (Action, given = {}, method = 'POST') =>
    takeAction(server.cfnUrl, keys, { Action, ...given }, method);
  async function json(action, given = {}) {
    const { status, text } = await xml(action, { ...given, ContentType: 'JSON' });
    expect(status, text).toBe(200);
    return JSON.parse(text)[`${action}Response`][`${action}Result`];
  }
  const { StackId } = await json('CreateStack', {
    StackName: 'shop',
    TemplateBody: JSON.stringify(template()),
    TimeoutInMinutes: '5',
    OnFailure: 'ROLLBACK',
    ...word('é <b>\u0001'),
  });
  const settled = () => member.settled(`/${StackId.split(':').at(-1)}`);
  await settled();
  return { xml, json, settled, StackId };
}

test('a stack is made, read, updated, rolled back and deleted', async () => {
  const { json, settled, StackId } = await signedIn();
  const named = { StackName: 'shop' };
  expect(StackId).toMatch(/^arn:openstack:heat::ours:stacks\/shop\/[\da-f-]{36}$/);
  expect((await json('ListStacks')).StackSummaries).toMatchObject([
    { StackId, StackStatus: 'CREATE_COMPLETE' },
  ]);
  const [stack] = (await json('DescribeStacks', { StackName: StackId })).Stacks;
  expect(stack).toMatchObject({ DisableRollback: false, TimeoutInMinutes: 5 });
  expect(stack.Parameters).toContainEqual({ ParameterKey: 'Key', ParameterValue: '******' });
  expect(await json('GetTemplate', named)).toEqual({ TemplateBody: template() });
  expect(
    (await json('DescribeStackEvents', named)).StackEvents.map(
      (one) => `${one.LogicalResourceId} ${one.ResourceStatus}`,
    ),
  ).toEqual([
    'shop CREATE_COMPLETE',
    'Thing CREATE_COMPLETE',
    'Thing CREATE_IN_PROGRESS',
    'shop CREATE_IN_PROGRESS',
  ]);

  const [{ PhysicalResourceId }] = (await json('ListStackResources', named)).StackResourceSummaries;
  const thing = { StackId, LogicalResourceId: 'Thing', PhysicalResourceId };
  expect((await json('DescribeStackResources', { PhysicalResourceId })).StackResources).toMatchObject([
    thing,
  ]);
  expect(
    (await json('DescribeStackResource', { ...named, LogicalResourceId: 'Thing' })).StackResourceDetail,
  ).toMatchObject({ ...thing, Metadata: { a: [1, '<'] } });

  await json('UpdateStack', { ...named, TemplateBody: JSON.stringify(template()), ...word('new') });
  expect((await settled()).parameters.Word).toBe('new');
  const slow = template({ update_replace: true, action_wait_secs: { create: 600 } });
  await json('UpdateStack', { ...named, TemplateBody: JSON.stringify(slow), ...word('never') });
  await json('CancelUpdateStack', named);
  expect(await settled()).toMatchObject({ stack_status: 'ROLLBACK_COMPLETE', parameters: { Word: 'new' } });

  await json('DeleteStack', named);
  await settled();
  expect(await json('DescribeStacks')).toEqual({ Stacks: [] });
});

test("XML has no namespace, and users' text stays text in it", async () => {
  const { xml } = await signedIn();
  const { type, text } = await xml('DescribeStacks', {}, 'GET');
  expect(type).toBe('application/xml; charset=UTF-8');
  expect(text).toMatch(/^<DescribeStacksResponse><DescribeStacksResult><Stacks><member></);
  expect(text).toContain('<Description>Fish &amp; &lt;chips&gt;</Description>');
  expect(text).toContain('<OutputValue>é &lt;b&gt;\ufffd</OutputValue>');
  expect(text).toContain('<OutputValue>{"&lt;a&gt;": 1}</OutputValue>');
  expect(
    (await xml('DescribeStackResource', { StackName: 'shop', LogicalResourceId: 'Thing' })).text,
  ).toContain('<Metadata>{"a": [1, "&lt;"]}</Metadata>');
  expect((await xml('ValidateTemplate', { TemplateBody: JSON.stringify(template()) })).text).toContain(
    '<member><ParameterKey>Word</ParameterKey><DefaultValue>none</DefaultValue>',
  );
  expect((await xml('EstimateTemplateCost')).text).toContain('<Url>');
});

test("mistakes get Heat's codes", async () => {
  const { xml } = await signedIn();
  const TemplateBody = JSON.stringify(template());
  const mistakes = [
    ['InvalidAction', 'Frobnicate', {}],
    ['MissingParameter', 'GetTemplate', {}],
    ['MissingParameter', 'CreateStack', { StackName: 'new' }],
    ['AlreadyExists', 'CreateStack', { StackName: 'shop', TemplateBody }],
    ['InvalidParameterValue', 'CreateStack', { StackName: 'new', TemplateBody: '{}' }],
    ['InvalidParameterValue', 'DescribeStacks', { StackName: 'none' }],
    ['InvalidParameterValue', 'CancelUpdateStack', { StackName: 'shop' }],
    ['InvalidParameterCombination', 'DescribeStackResources', { StackName: 'shop', PhysicalResourceId: 'x' }],
    [
      'InvalidParameterCombination',
      'CreateStack',
      { StackName: 'new', TemplateBody, OnFailure: 'DELETE', DisableRollback: 'true' },
    ],
  ];
  for (const [code, action, given] of mistakes) {
    const { status, text } = await xml(action, given);
    expect([status, /<Code>(\w+)/.exec(text)?.[1]], action).toEqual([400, code]);
  }
});

test('a stack that is made through the CFN API gets a trust from its maker', async () => {
  const { server, keystone } = await serveSandbox();
  const keys = keystone.issueKeys({ user: 'carol', project: 'ours', roles: ['member'] });
  await takeAction(server.cfnUrl, keys, {
    Action: 'CreateStack',
    StackName: 'a',
    TemplateBody: JSON.stringify(template()),
  });
  await expect.poll(() => [...keystone.trusts.values()]).toMatchObject([{ user: 'carol' }]);
});
