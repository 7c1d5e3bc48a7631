import { createServer } from 'node:net';
import { expect, test } from 'vitest';
import { Shell } from '../support/cli.ts';
import { labProject } from '../support/project.ts';
import { onLab } from '../support/world.ts';

const network = (name: string) => ({ type: 'OS::Neutron::Net', properties: { name } });
const delay = { type: 'OS::Heat::Delay', properties: { min_wait: 600 } };

/** A stack with one network, and a check that an attempt on it was refused and lost nothing. */
async function standingStack() {
  const project = onLab ? await labProject() : undefined;
  const shell = new Shell(project?.env);
  const cloud = onLab ? [] : ['--sandbox'];
  const up = (resources: object, name = 's') => [
    'up',
    name,
    '-t',
    shell.write(`${name}.yaml`, { resources }),
    '--yes',
    ...cloud,
  ];
  const kept = { kept: network('twin') };
  await shell.ok(...up(kept));
  const before = await shell.json('resources', 's', ...cloud);

  async function expectRefusal(resources: object, message: RegExp, env = {}) {
    shell.env = { ...project?.env, ...env };
    const { status, stderr } = await shell.run(...up({ ...kept, ...resources }));
    shell.env = project?.env ?? {};
    expect(stderr).toMatch(message);
    expect(stderr).not.toMatch(/\.js:\d+/);
    expect(status).toBe(1);
    expect(await shell.json('resources', 's', ...cloud)).toEqual(before);
    expect((await shell.ok(...up(kept))).stderr).toContain('No changes');
  }
  const down = (name = 's') => shell.ok('down', name, '--yes', ...cloud);
  return { shell, project, cloud, kept, up, down, expectRefusal };
}

test('a mistake in the template is refused before anything changes', async () => {
  const { expectRefusal, down } = await standingStack();
  const server = { image: 'cirrus', flavor: 'm1.tiny', networks: [{ allocate_network: 'none' }] };
  await expectRefusal(
    { server: { type: 'OS::Nova::Server', properties: server } },
    /no image "cirrus"[\s\S]*s\.yaml:\d+[\s\S]*Did you mean "cirros"/,
  );
  await expectRefusal(
    { a: { ...network('a'), depends_on: 'b' }, b: { ...network('b'), depends_on: 'a' } },
    /error\[dependency-cycle\].*a.*b/,
  );
  const queue = { type: 'OS::Zaqar::Queue' };
  await expectRefusal({ extra: network('extra'), queue }, /cannot deploy OS::Zaqar::Queue/);
  await down();
});

test('a name that two objects have is refused, with their ids', async () => {
  const { shell, up, expectRefusal, down } = await standingStack();
  await shell.ok(...up({ one: network('same'), two: network('same') }, 'others'));
  await expectRefusal(
    { port: { type: 'OS::Neutron::Port', properties: { network: 'same' } } },
    /error\[ambiguous-name\][\s\S]*[\da-f-]{36}/,
  );
  await down('others');
  await down();
});

test('a second run on a busy stack says who holds it, and the first can be cancelled', async () => {
  const { shell, cloud, kept, up, down } = await standingStack();
  const first = shell.start(...up({ ...kept, delay }));
  await first.shows('CREATE_IN_PROGRESS   delay');
  const second = await shell.run('down', 's', '--yes', ...cloud);
  expect(second).toMatchObject({
    status: 1,
    stderr: expect.stringContaining(`(process ${first.child.pid}) has held it since`),
  });

  await shell.ok('cancel', 's', ...cloud);
  expect(await first.result).toMatchObject({ status: 1, stderr: expect.stringContaining('cancelled') });
  await down();
});

test.runIf(onLab)('a wrong password, an unreachable cloud and a full quota are named', async () => {
  const { project, expectRefusal, down } = await standingStack();
  await expectRefusal({}, /error\[login-failed\]/, { OS_PASSWORD: 'not-the-password' });

  const listener = createServer().listen(0, '127.0.0.1');
  await new Promise((listening) => listener.on('listening', listening));
  const { port } = listener.address();
  await new Promise((closed) => listener.close(closed));
  await expectRefusal({}, /error\[cloud-unreachable\]/, { OS_AUTH_URL: `http://127.0.0.1:${port}/v3` });

  await project.admin.network.put(['quotas', project.id], { quota: { network: 1 } });
  await expectRefusal(
    { extra: network('extra') },
    /needs 1 more of network\.network, and the project's quota leaves 0/,
  );
  await project.admin.network.delete(['quotas', project.id]);
  await down();
});
