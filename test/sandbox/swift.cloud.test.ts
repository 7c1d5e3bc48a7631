import { randomUUID } from 'node:crypto';
import { expect, test } from 'vitest';
import { createWorld } from '../support/world.ts';

const refusal = (status) => ({ facts: { status } });

test('a container keeps versions, and its key signs for one method on one object', async () => {
  const { cloud, transport } = await createWorld();
  const { swift } = cloud;
  const container = `test-${randomUUID()}`;
  const path = [container, 'a/é b'] as const;
  const status = async (method, url, body = undefined) =>
    (await transport({ method, url, headers: {}, body })).status;
  await expect(swift.send('PUT', path, { body: '' })).rejects.toMatchObject(refusal(404));

  const headers = { 'x-container-meta-temp-url-key': 'key', 'x-versions-location': container };
  await swift.send('PUT', [container], { headers });
  const url = swift.temporaryUrl('PUT', path, 'key');
  expect([await status('PUT', url, 'one'), await status('PUT', url, 'two')]).toEqual([201, 201]);
  expect([await status('HEAD', url), await status('GET', url)]).toEqual([200, 401]);
  expect(await status('PUT', swift.temporaryUrl('PUT', path, 'other'), '')).toBe(401);
  expect(JSON.parse((await swift.send('GET', [container])).data)).toHaveLength(2);

  await swift.send('DELETE', path);
  expect((await swift.send('GET', path)).data).toBe('one');
  await expect(swift.send('DELETE', [container])).rejects.toMatchObject(refusal(409));
  await swift.send('DELETE', path);
  await swift.send('DELETE', [container]);
  await expect(swift.send('HEAD', [container])).rejects.toMatchObject(refusal(404));
});
