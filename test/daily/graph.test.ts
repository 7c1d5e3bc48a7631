import { join } from 'node:path';
import { expect, test } from 'vitest';
import { net, resource, subnet } from '../stacks/stack.ts';
import { checkout, Shell } from '../support/cli.ts';

test('a template is drawn through its nested stacks, with no cloud and no values', async () => {
  const shell = new Shell();
  shell.write('tier.yaml', { resources: { net: net(), subnet: subnet('10.0.0.0/24') } });
  const tiers = resource(
    'Heat::ResourceGroup',
    { count: { get_param: 'count' }, resource_def: { type: 'tier.yaml' } },
    { depends_on: 'first' },
  );
  shell.write('t.yaml', { parameters: { count: { type: 'number' } }, resources: { first: net(), tiers } });

  const { boxes, arrows } = await shell.json('graph', 't.yaml');
  expect(boxes.map(({ id }) => id)).toEqual(['first', 'tiers', 'tiers/0', 'tiers/0/net', 'tiers/0/subnet']);
  expect(arrows).toEqual([
    ['first', 'tiers'],
    ['tiers/0/net', 'tiers/0/subnet'],
  ]);
});

test('a plan shows what happens to each resource', async () => {
  const shell = new Shell();
  const template = (resources) => ['s', '--sandbox', '-t', shell.write('t.yaml', { resources })];
  await shell.ok(
    'up',
    ...template({ net: net(), old: net({ name: 'old' }), subnet: subnet('10.0.0.0/24') }),
    '--yes',
  );
  const next = template({ net: net({ name: 'lan' }), more: net(), subnet: subnet('10.1.0.0/24') });

  const { boxes } = await shell.json('graph', ...next);
  expect(Object.fromEntries(boxes.map(({ id, action }) => [id, action]))).toEqual({
    net: 'update',
    more: 'create',
    subnet: 'replace',
    old: 'delete',
  });
  expect((await shell.ok('graph', ...next, '--format', 'mermaid')).stdout).toContain(
    '["old<br>OS::Neutron::Net<br>delete"]:::delete',
  );
});

test("a node's classes are drawn in the order of their merging", async () => {
  const { boxes, arrows } = await new Shell().json(
    'graph',
    '--node',
    'cfg01.demo.local',
    '-b',
    join(checkout, 'examples/inventory'),
  );
  expect(boxes[0]).toMatchObject({ label: 'cfg01.demo.local' });
  expect(boxes).toContainEqual(
    expect.objectContaining({ id: 'cluster.demo.defaults', detail: 'merged as 1' }),
  );
  expect(arrows).toContainEqual(['', 'cluster.demo.config']);
});

test('a name stays a label in every format', async () => {
  const shell = new Shell();
  shell.write('t.yaml', { resources: { '"]; <script>é&lt;\\': net() } });
  const drawn = async (format) => (await shell.ok('graph', '-t', 't.yaml', '--format', format)).stdout;
  expect(await drawn('svg')).toContain('>&quot;]; &lt;script&gt;é&amp;lt;\\</text>');
  expect(await drawn('dot')).toContain('label="\\"]; <script>é&amp;lt;\\\\\\nOS::Neutron::Net"');
  expect(await drawn('mermaid')).toContain('["#34;#93;#59; #60;script#62;é#38;lt#59;#92;<br>');
});
