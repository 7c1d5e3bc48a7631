import { expect, test } from 'vitest';
import { param, ref, resource, routed, server } from '../stacks/stack.ts';
import { Shell } from '../support/cli.ts';

const attribute = (...path) => ({ value: { get_attr: path } });
const taking = (...names) => Object.fromEntries(names.map((name) => [name, { type: 'string' }]));

test('a floating IP that one stack attaches changes what a later stack reads, and nothing before it', async () => {
  const shell = new Shell();
  shell.write('vm.yaml', {
    resources: {
      ...routed,
      vm: server({ networks: [{ network: ref('net') }] }),
    },
    outputs: {
      port: attribute('vm', 'addresses', ref('net'), 0, 'port'),
      first: attribute('vm', 'addresses', ref('net'), 0, 'addr'),
      shown: {
        value: { str_replace: { template: 'V', params: { V: { get_attr: ['vm', 'show', 'addresses'] } } } },
      },
    },
  });
  shell.write('fip.yaml', {
    parameters: taking('port', 'shown'),
    resources: {
      fip: resource('Neutron::FloatingIP', { floating_network: 'public', port_id: param('port') }),
      note: resource('Heat::Value', { value: param('shown') }),
    },
    outputs: { address: attribute('fip', 'floating_ip_address'), port: attribute('fip', 'port_id') },
  });
  shell.write('echo.yaml', {
    parameters: taking('given'),
    resources: { note: resource('Heat::Value', { value: param('given') }) },
    outputs: { said: attribute('note', 'value') },
  });
  const echo = { template: 'echo.yaml', parameters_from_stacks: { given: 'vm/first' } };
  const stacks = {
    vm: { template: 'vm.yaml' },
    beside: echo,
    fip: { template: 'fip.yaml', parameters_from_stacks: { port: 'vm/port', shown: 'vm/shown' } },
    after: { ...echo, depends_on: ['fip'] },
  };
  shell.write('hearth.yaml', JSON.stringify({ stacks }));

  const outputsOf = (run) => Object.fromEntries(run.stacks.map(({ stack, outputs }) => [stack, outputs]));
  const first = outputsOf(await shell.json('up', '--sandbox', '--yes'));
  expect(first.beside.said).toMatch(/^10\.72\.0\./);
  expect(first.after.said).toBe(first.fip.address);

  await shell.ok('plan', '--sandbox', '--exit-code');
  const second = await shell.json('up', '--sandbox', '--yes');
  expect(second.stacks.flatMap(({ changes }) => changes)).toEqual([]);
  expect(outputsOf(second).fip).toEqual({ address: first.fip.address, port: expect.any(String) });
});

test('a null output is named as the cause', async () => {
  const shell = new Shell();
  shell.write('a.yaml', {
    resources: { map: resource('Heat::Value', { value: { one: 1 } }) },
    outputs: { two: attribute('map', 'value', 'two') },
  });
  shell.write('b.yaml', { parameters: taking('given') });
  const b = { template: 'b.yaml', parameters_from_stacks: { given: 'a/two' } };
  shell.write('hearth.yaml', JSON.stringify({ stacks: { a: { template: 'a.yaml' }, b } }));
  const { stderr } = await shell.run('up', '--sandbox', '--yes');
  expect(stderr).toContain('error[null-output]: b: The output "two" of "a" is null');
});
