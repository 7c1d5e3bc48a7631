import { expect, test } from 'vitest';
import { moveResource } from '../support/requests.ts';
import { errorCodesOf } from '../support/world.ts';
import { net, startStack } from './stack.ts';

test("an earlier run's template cannot undo a move that has been applied", async () => {
  const stack = await startStack();
  const first = { old: net({ name: 'one' }) };
  await stack.up(first);
  const before = stack.inventory();
  await stack.up({ old: net({ name: 'two' }) });
  await stack.run(moveResource, 'old', 'new');
  await stack.up({ new: net({ name: 'two' }) });

  expect(await errorCodesOf(stack.up(first))).toEqual(['move-undone']);
  expect((await stack.plan({ old: net({ name: 'another' }) })).actions).toEqual({
    old: 'create',
    new: 'delete',
  });

  await stack.run(moveResource, 'new', 'old');
  expect((await stack.up(first)).actions).toEqual({ old: 'update' });
  expect(stack.inventory()).toEqual(before);
  await stack.finish();
});
