import { join } from 'node:path';
import { expect, test } from 'vitest';
import { checkout, Shell } from '../support/cli.ts';
import { countsOf, labProject } from '../support/project.ts';

const example = join(checkout, 'examples/web/web.yaml');

test('the example comes up, updates and comes down, leaving nothing', async () => {
  const project = await labProject();
  const shell = new Shell(project.env);
  const { outputs } = await shell.json('up', 'web', '-t', example, '--yes');
  const built = await project.objects();
  expect(countsOf(built)).toEqual({
    networks: 1,
    subnets: 1,
    ports: 3,
    routers: 1,
    floatingIps: 1,
    securityGroups: 1,
    servers: 2,
    volumes: 1,
  });
  const { floatingip } = await project.cloud.network.get(['floatingips', built.floatingIps[0]]);
  expect(outputs.url).toBe(`http://${floatingip.floating_ip_address}/`);

  const again = await shell.ok('up', 'web', '-t', example, '--debug');
  const sent = again.stderr.split('\n').filter((line) => line.startsWith('> '));
  expect(sent.length).toBeGreaterThan(10);
  expect(sent.filter((line) => !line.startsWith('> GET'))).toEqual([
    expect.stringMatching(/^> POST \S+\/auth\/tokens/),
  ]);

  await shell.ok(
    'up',
    'web',
    '--existing',
    '-P',
    'flavor=m1.small',
    '-P',
    'volume_size=2',
    '-P',
    'open_ports=22',
    '--yes',
  );
  expect(await project.objects()).toEqual(built);
  const { compute, volume, network } = project.cloud;
  expect(await compute.list(['servers', 'detail'], 'servers')).toMatchObject(
    Array(2).fill({ status: 'ACTIVE', flavor: { id: '2' } }),
  );
  expect(await volume.list(['volumes', 'detail'], 'volumes')).toMatchObject([{ size: 2, status: 'in-use' }]);
  const query = { security_group_id: built.securityGroups[0], direction: 'ingress' };
  expect(await network.list(['security-group-rules'], 'security_group_rules', { query })).toMatchObject([
    { port_range_min: 22 },
  ]);

  await shell.ok('down', 'web', '--yes');
  expect(await project.objects()).toEqual({});
  expect(await shell.json('list')).toEqual([]);
});
