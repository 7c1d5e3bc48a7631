import { describe, expect, test } from 'vitest';
import { entry, fakeCloud } from '../openstack/fake-cloud.ts';
import { net, startStack } from '../stacks/stack.ts';
import { Shell } from '../support/cli.ts';
import { deployStack, destroyStack, previewStack } from '../support/requests.ts';
import { deployRequest, errorCodesOf } from '../support/world.ts';

const TARGETS = {
  staging: { cloud: 'test' },
  production: { cloud: 'live', stacks: { app: { parameters: { size: 'large' } } } },
};

/** The clouds "test" and "live" are two regions of one fake, so each has a state of its own. */
async function projectWith(project) {
  const catalog = (url) => ['north', 'south'].map((region) => entry('network', `${url}/network/`, region));
  const fake = await fakeCloud({ catalog });
  const auth = { auth_url: `${fake.url}/identity/v3`, username: 'ann', password: 'x', project_name: 'web' };
  const clouds = {
    test: { auth, region_name: 'north' },
    live: { auth, region_name: 'south', network_region_name: 'north' },
  };
  const shell = new Shell();
  shell.write('clouds.yaml', JSON.stringify({ clouds }));
  shell.write('hearth.yaml', JSON.stringify({ stacks: { app: { template: 'app.yaml' } }, ...project }));
  shell.write('app.yaml', {
    parameters: { size: { type: 'string', default: 'small' } },
    resources: { value: { type: 'OS::Heat::Value', properties: { value: { get_param: 'size' } } } },
    outputs: { size: { value: { get_param: 'size' } } },
  });
  return { fake, shell };
}

describe('--os-cloud', () => {
  test.each([
    'up --yes',
    'down app --yes',
    'outputs app',
    'list --target staging',
    'up other -t app.yaml --target staging --yes',
  ])('that contradicts the target is refused by "%s" before any login', async (command) => {
    const { fake, shell } = await projectWith({ targets: TARGETS, default_target: 'staging' });
    const { status, stderr } = await shell.run(...command.split(' '), '--os-cloud', 'live');
    expect([status, stderr]).toEqual([
      1,
      expect.stringMatching(/error\[wrong-cloud\].*--target production/s),
    ]);
    expect(fake.requests).toEqual([]);
  });

  test("may not make a target with no cloud act on another's stack, and nor may OS_CLOUD", async () => {
    const { shell } = await projectWith({ targets: { ...TARGETS, staging: {} }, default_target: 'staging' });
    shell.env.OS_CLOUD = 'live';
    expect((await shell.run('up', '--yes')).stderr).toContain('error[wrong-cloud]: OS_CLOUD');
    expect((await shell.json('plan', 'app', '--os-cloud', 'test')).cloud.name).toBe('test');
  });

  test("that is a stack's own cloud does not move the stacks that it reads", async () => {
    const { shell } = await projectWith({
      stacks: {
        base: { template: 'app.yaml', cloud: 'live', parameters: { size: 'large' } },
        app: { template: 'app.yaml', cloud: 'test', parameters_from_stacks: { size: 'base/size' } },
      },
    });
    await shell.ok('up', 'base', '--yes');
    expect((await shell.json('up', 'app', '--os-cloud', 'test', '--yes')).outputs).toEqual({ size: 'large' });
  });
});

test('a plan names the cloud, project and region, with changes or without', async () => {
  const { fake, shell } = await projectWith({ targets: TARGETS, default_target: 'production' });
  const line = 'Cloud "live", project "web", region "south", network in the region "north".';
  expect((await shell.ok('up', '--yes')).stderr).toContain(`${line}\nPlan for "app"`);
  expect((await shell.ok('plan')).stdout).toContain(`${line}\nNo changes`);
  const { stdout, stderr } = await shell.ok('down', 'app', '--yes', '--json');
  expect(stderr).toContain(line);
  expect(JSON.parse(stdout).cloud).toEqual({
    name: 'live',
    authUrl: `${fake.url}/identity/v3`,
    project: 'web',
    projectId: 'p1',
    region: 'south',
    serviceRegions: { network: 'north' },
  });
});

test("a change of a service's region is refused once it would put the stack's objects out of reach", async () => {
  const stack = await startStack();
  const { world, name, cloud } = stack;
  const elsewhere = (await startStack()).cloud;
  await stack.up({ net: net() });
  const sessionWith = async (serviceRegions, services) => {
    const moved = {
      ...cloud,
      ...services,
      identity: { ...cloud.identity, serviceRegions },
      behind: () => moved,
    };
    return { ...(await world.session()), cloud: moved };
  };
  const request = deployRequest(name, { resources: { net: net() } });

  const far = await sessionWith({ network: 'south' }, { network: elsewhere.network });
  for (const command of [previewStack, deployStack, destroyStack])
    expect(await errorCodesOf(command(far, request))).toEqual(['wrong-region']);
  const near = await sessionWith({ compute: 'south' }, { compute: elsewhere.compute });
  expect((await deployStack(near, request)).changes).toEqual([]);
  await stack.finish();
});

test('"list" logs in only until a login has shown which project the settings mean', async () => {
  const { fake, shell } = await projectWith({});
  const namesIn = async (cloud) => (await shell.json('list', '--os-cloud', cloud)).map(({ name }) => name);
  await shell.json('up', 'app', '--yes', '--os-cloud', 'test');
  fake.requests.length = 0;
  expect([await namesIn('test'), fake.requests]).toEqual([['app'], []]);
  expect(await namesIn('live')).toEqual([]);
  expect(fake.requests).not.toEqual([]);
});
