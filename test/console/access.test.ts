import { once } from 'node:events';
import { request } from 'node:http';
import { expect, test } from 'vitest';
import { Shell } from '../support/cli.ts';
import { startConsole } from './browser.ts';

test('the console answers only reads, with its token, from its own page', async () => {
  const url = await startConsole(new Shell());
  const authorization = `Bearer ${new URLSearchParams(url.hash.slice(1)).get('token')}`;
  async function statusOf(path, headers, method = 'GET') {
    const [answer] = await once(request(url.origin + path, { method, headers }).end(), 'response');
    return answer.resume().statusCode;
  }
  expect(url.hostname).toBe('127.0.0.1');
  expect(await statusOf('/api/overview', { authorization, origin: url.origin })).toBe(200);
  expect(await statusOf('/api/overview', {})).toBe(401);
  expect(await statusOf('/api/overview', { authorization: `${authorization}x` })).toBe(401);
  expect(await statusOf('/api/overview', { authorization, origin: 'http://other.example' })).toBe(403);
  expect(await statusOf('/api/overview', { authorization, host: `other.example:${url.port}` })).toBe(403);
  expect(await statusOf('/', { host: 'localhost.other.example' })).toBe(403);
  expect(await statusOf('/api/overview', { authorization }, 'POST')).toBe(405);
  expect(await statusOf('/api/events?stack=none', { authorization })).toBe(400);
  expect(await statusOf('/hearth.js', { authorization })).toBe(404);
});
