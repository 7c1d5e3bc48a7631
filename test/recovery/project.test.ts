import { expect, test } from 'vitest';
import { Shell } from '../support/cli.ts';

const PROJECT = `
stacks:
  app: {template: app.yaml, parameters_from_stacks: {network: net/id}, protect: [port]}
  net: {template: net.yaml}
`;

test('a whole project is recovered in order, and its protections hold at once', async () => {
  const shell = new Shell();
  shell.write('net.yaml', {
    resources: { net: { type: 'OS::Neutron::Net' } },
    outputs: { id: { value: { get_resource: 'net' } } },
  });
  shell.write('app.yaml', {
    parameters: { network: { type: 'string' } },
    resources: { port: { type: 'OS::Neutron::Port', properties: { network: { get_param: 'network' } } } },
  });
  shell.write('hearth.yaml', PROJECT);
  expect((await shell.run('recover', '--sandbox', '--yes')).status).toBe(1);
  await shell.ok('up', '--sandbox', '--yes');
  await shell.script('rm state/sandbox/state.*');
  shell.write('hearth.yaml', `${PROJECT}  unbuilt: {template: net.yaml}\n`);

  expect((await shell.run('recover', 'app', '--sandbox', '--yes')).stderr).toContain('hearth recover net');
  const { stacks } = await shell.json('recover', '--sandbox', '--yes');
  expect(stacks.map(({ stack }) => stack)).toEqual(['net', 'app']);
  expect((await shell.run('down', 'app', '--sandbox', '--yes')).stderr).toContain('error[protected]');
});
