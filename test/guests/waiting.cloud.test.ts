import { describe, expect, test } from 'vitest';
import { signalResource } from '../../src/operations/index.ts';
import { ref, server } from '../stacks/stack.ts';
import { errorCodesOf, errorsOf } from '../support/world.ts';
import { attr, aws, filesIn, guestStack, heat, listeningStack, outputs } from './guest.ts';

const condition = (properties = {}) =>
  heat('WaitCondition', { handle: ref('handle'), timeout: 300, ...properties });

describe('a native wait condition', () => {
  test('counts signals by id, and gives their data', async () => {
    const stack = await listeningStack();
    const up = stack.up(
      { handle: heat('WaitConditionHandle'), wait: condition({ count: 3 }) },
      outputs({ curl: attr('handle', 'curl_cli'), data: attr('wait', 'data') }),
    );
    const [, token, endpoint] = /X-Auth-Token: (\S+)'.* (\S+)$/.exec(await stack.output('curl'));
    const report = async (body) =>
      (await stack.send('POST', endpoint, body, { 'x-auth-token': token })).status;

    expect(await report({ id: 'a', data: 'first' })).toBe(200);
    expect(await report({ id: 'a', data: 'née' })).toBe(200);
    expect(await report(undefined)).toBe(200);
    for (const bad of ['{', '[]', { status: 'FINE' }, { extra: 1 }]) expect(await report(bad)).toBe(400);
    expect((await stack.statuses()).wait).toBe('CREATE_IN_PROGRESS');
    await report({ data: { port: 80 } });

    expect(JSON.parse((await up).outputs.data)).toEqual({ a: 'née', 2: null, 3: { port: 80 } });
    expect(JSON.stringify(await stack.events())).not.toContain(token);
    await stack.finish();
    expect(await report({})).toBe(401);
  });

  test("fails with the guest's reason", async () => {
    const stack = await listeningStack();
    const handle = heat('WaitConditionHandle', { signal_transport: 'CFN_SIGNAL' });
    const up = errorsOf(
      stack.up({ handle, wait: condition() }, outputs({ signal: attr('handle', 'signal') })),
    );
    const { alarm_url } = JSON.parse(await stack.output('signal'));
    await stack.send('PUT', alarm_url, { status: 'FAILURE', reason: 'the disk is full' });
    expect(await up).toMatchObject([
      { code: 'wait-failed', message: expect.stringContaining('the disk is full') },
    ]);
    await stack.down();
  });

  test('times out, and an update then takes a signal that came late', async () => {
    const stack = await guestStack();
    const resources = {
      handle: heat('WaitConditionHandle', { signal_transport: 'NO_SIGNAL' }),
      wait: condition({ timeout: 1 }),
    };
    expect(await errorCodesOf(stack.up(resources))).toEqual(['wait-timed-out']);
    await stack.run(signalResource, 'handle', null);
    await stack.up(resources);
    await stack.finish();
  });

  test('waits for more when its count grows, through Swift', async () => {
    const stack = await guestStack();
    const handle = heat('WaitConditionHandle', { signal_transport: 'TEMP_URL_SIGNAL' });
    const options = outputs({ signal: attr('handle', 'signal'), data: attr('wait', 'data') });
    const up = stack.up({ handle, wait: condition() }, options);
    const { alarm_url } = JSON.parse(await stack.output('signal'));
    await stack.send('PUT', alarm_url, { data: 'one' });
    await up;

    const update = stack.up({ handle, wait: condition({ count: 2 }) }, options);
    await stack.until(async () => (await stack.statuses()).wait === 'UPDATE_IN_PROGRESS');
    await stack.send('PUT', alarm_url, { data: 'two' });
    expect(JSON.parse((await update).outputs.data)).toEqual({ 1: 'one', 2: 'two' });
    await stack.down();
  });

  test('refuses what is not a handle', async () => {
    const stack = await guestStack();
    expect(await errorCodesOf(stack.up({ handle: heat('None'), wait: condition() }))).toEqual([
      'not-a-handle',
    ]);
  });
});

describe("AWS's wait condition", () => {
  const wait = aws('CloudFormation::WaitCondition', { Handle: ref('handle'), Timeout: 300 });
  const done = { Status: 'SUCCESS', Reason: 'up', UniqueId: 'web', Data: 'ready' };

  test("takes cfn-signal's call from a server's script", async () => {
    const stack = await listeningStack();
    const user_data = { list_join: ['', ["#!/bin/sh\ncfn-signal -e 0 '", ref('handle'), "'\n"]] };
    const resources = {
      handle: aws('CloudFormation::WaitConditionHandle'),
      web: server({ name: 'web', user_data }, { metadata: { 'AWS::CloudFormation::Init': { config: {} } } }),
      wait,
    };
    const up = stack.up(resources, outputs({ data: attr('wait', 'Data') }));
    const files = filesIn(await stack.userData('web'));
    expect(files['cfn-metadata-server']).toBe(stack.url);
    expect(JSON.parse(files['cfn-init-data'])).toEqual(resources.web.metadata);

    const [, url] = /'(.*)'/.exec(files['cfn-userdata']);
    expect((await stack.send('PUT', url, { Status: 'SUCCESS' })).status).toBe(400);
    expect((await stack.send('PUT', url, done)).status).toBe(200);
    expect((await up).outputs.data).toBe('{"web": "ready"}');
    const signature = new URL(url).searchParams.get('Signature');
    expect(JSON.stringify([await up, await stack.events()])).not.toContain(signature);
    await stack.finish();
  });

  test('waits again in every update, with an update handle', async () => {
    const stack = await listeningStack();
    const run = () =>
      stack.up({ handle: heat('UpdateWaitConditionHandle'), wait }, outputs({ url: ref('handle') }));
    const urls = [];
    for (const round of [1, 2]) {
      const up = run();
      urls.push(
        await stack.until(async () =>
          [await stack.output('url')].find((url) => url.includes('//') && !urls.includes(url)),
        ),
      );
      await stack.send('PUT', urls.at(-1), done);
      expect((await up).actions.wait).toMatch(round === 1 ? /create/ : /replace/);
    }
    expect((await stack.send('PUT', urls[0], done)).status).toBe(403);
    await stack.down();
  });
});

describe('a Swift signal', () => {
  const resources = (count) => ({
    handle: heat('SwiftSignalHandle'),
    wait: heat('SwiftSignal', { handle: ref('handle'), timeout: 300, count }),
  });
  const options = outputs({ url: attr('handle', 'endpoint'), data: attr('wait', 'data') });

  test('keeps every write, and leaves no container', async () => {
    const stack = await guestStack();
    const up = stack.up(resources(3), options);
    const url = await stack.output('url');
    for (const body of [{ data: 'one' }, '', { id: 'last', data: 'three' }])
      expect((await stack.send('PUT', url, body)).status).toBe(201);
    expect(JSON.parse((await up).outputs.data)).toEqual({ 1: 'one', 2: null, last: 'three' });

    expect((await stack.send('GET', url)).status).toBe(401);
    expect((await stack.send('PUT', url.replace('/signal?', '/other?'), '')).status).toBe(401);
    expect((await stack.up(resources(3), options)).actions).toEqual({});
    await stack.down();
    const container = new URL(url).pathname.split('/').at(-2);
    await expect(stack.cloud.swift.send('HEAD', [container])).rejects.toMatchObject({
      facts: { status: 404 },
    });
  });

  test.each([
    [{ status: 'FAILURE' }, 'wait-failed'],
    ['not JSON', 'bad-signal'],
  ])('fails on %j', async (body, code) => {
    const stack = await guestStack();
    const up = errorCodesOf(stack.up(resources(1), options));
    await stack.send('PUT', await stack.output('url'), body);
    expect(await up).toEqual([code]);
    await stack.down();
  });
});
