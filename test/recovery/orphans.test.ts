import { expect, test } from 'vitest';
import { findOrphans } from '../../src/recovery/index.ts';
import { createWorld } from '../support/world.ts';
import { files, template } from './sample.ts';
import { otherMachine } from './support.ts';

test("a server's own port is listed as that server's", async () => {
  const world = await createWorld();
  await world.up('s', template, { files });
  const { orphans } = await (await otherMachine(world)).command(findOrphans);
  const port = orphans.find(({ object }) => /^port .* of server /.test(object));
  expect(port).toMatchObject({ stack: 's', resource: 'server', stackId: expect.any(String) });
});
