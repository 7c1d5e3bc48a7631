import { expect, test } from 'vitest';
import { Shell } from '../support/cli.ts';

const volumes = (properties) => ({
  resources: {
    disks: {
      type: 'OS::Heat::ResourceGroup',
      properties: { resource_def: { type: 'OS::Cinder::Volume', properties: { size: 1 } }, ...properties },
    },
  },
});

test('a refusal comes with the plan and its warnings', async () => {
  const shell = new Shell();
  const up = (properties) =>
    shell.run('up', 's', '-t', shell.write('t.yaml', volumes(properties)), '--sandbox', '--yes');
  await up({ count: 2 });
  const { status, stderr } = await up({ count: 1, removal_policies: [{ resource_list: ['mistyped'] }] });
  expect(status).toBe(1);
  expect(stderr).toMatch(/- disks\/1 .*warning\[no-such-member\].*error\[data-loss\]/s);
});
