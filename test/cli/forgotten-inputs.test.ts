import { describe, expect, test } from 'vitest';
import { param, resource } from '../stacks/stack.ts';
import { Shell } from '../support/cli.ts';

const template = (more = {}) => ({
  parameters: {
    cidr: { type: 'string', default: '10.0.0.0/24' },
    label: { type: 'string', default: 'plain' },
  },
  resources: {
    net: resource('Neutron::Net', { name: param('label') }),
    subnet: resource('Neutron::Subnet', { network: { get_resource: 'net' }, cidr: param('cidr') }),
    ...more,
  },
  outputs: { cidr: { value: { get_attr: ['subnet', 'cidr'] } } },
});
const defaults = (cidr) => `parameter_defaults: {cidr: ${cidr}}`;
const REFUSED = /error\[forgotten-input\].*replace "subnet"/;

function start() {
  const shell = new Shell();
  shell.write('web.yaml', template());
  shell.write('base.yaml', defaults('10.1.0.0/24'));
  shell.write('live.yaml', defaults('10.2.0.0/24'));
  const run = (command) => shell.run(...command.split(' '), '--sandbox');
  const ok = (command) => shell.ok(...command.split(' '), '--sandbox');
  return { shell, run, ok, cidr: async () => (await ok('outputs web cidr')).stdout.trim() };
}

describe('with flags alone', () => {
  const UP = 'up web --yes -t web.yaml';

  test('a forgotten -P is refused with --yes, and applies from a saved plan', async () => {
    const { run, ok, cidr } = start();
    await ok(UP);
    await ok('up web --yes --existing -P cidr=10.9.0.0/24');
    expect((await run(UP)).stderr).toMatch(REFUSED);
    expect(await cidr()).toBe('10.9.0.0/24');
    expect((await ok('plan web -t web.yaml --out web.plan')).stderr).toMatch(
      /warning\[forgotten-input\].*-P cidr/,
    );
    await ok('up web --plan web.plan --yes');
    expect(await cidr()).toBe('10.0.0.0/24');
  });

  test('a forgotten -e is refused, though another gives the same parameter', async () => {
    const { shell, run, ok, cidr } = start();
    await ok(`${UP} -e base.yaml -e live.yaml`);
    expect((await run(`${UP} -e base.yaml`)).stderr).toMatch(/-e live.yaml\).*replace "subnet"/);
    await ok(`${UP} -e base.yaml -P cidr=10.3.0.0/24`);
    expect((await run(`${UP} -e base.yaml`)).stderr).toMatch(REFUSED);
    await ok(`${UP} -e base.yaml -e live.yaml`);
    expect(await cidr()).toBe('10.2.0.0/24');

    shell.write('checkout/web.yaml', template());
    shell.write('checkout/base.yaml', '{}');
    shell.write('checkout/live.yaml', '{}');
    await ok('up web --yes -t checkout/web.yaml -e checkout/base.yaml -e checkout/live.yaml');
    expect(await cidr()).toBe('10.0.0.0/24');
  });

  test('a deletion that the forgotten flag does not cause goes ahead', async () => {
    const { shell, ok } = start();
    shell.write('web.yaml', template({ spare: resource('Neutron::Net') }));
    await ok(`${UP} -P label=fancy`);
    shell.write('web.yaml', template());
    expect((await ok(UP)).stderr).toContain('1 to delete');
  });
});

test("a -P over the project's value must be given again, until hearth.yaml is edited", async () => {
  const { shell, run, ok, cidr } = start();
  const project = (settings) =>
    shell.write('hearth.yaml', JSON.stringify({ stacks: { web: { template: 'web.yaml', ...settings } } }));
  project({ parameters: { cidr: '10.4.0.0/24' } });
  await ok('up web --yes -P cidr=10.9.0.0/24');
  expect((await run('up --yes')).stderr).toMatch(REFUSED);

  project({ parameters: { cidr: '10.5.0.0/24' } });
  await ok('up --yes');
  expect((await run('up web --yes -t web.yaml --no-project')).stderr).toMatch(REFUSED);
  project({ environments: ['live.yaml'] });
  await ok('up --yes');
  project({});
  await ok('up --yes');
  expect(await cidr()).toBe('10.0.0.0/24');
});
