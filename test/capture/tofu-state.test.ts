import { join } from 'node:path';
import { expect, test } from 'vitest';
import { captureProject, readTofuState } from '../../src/capture/index.ts';
import { Shell } from '../support/cli.ts';
import { createWorld, errorsOf } from '../support/world.ts';
import { byHand } from './hand-built.ts';

const SECRET = 'hunter2-in-the-state';

const managed = (type, name, id, rest = {}, instance = {}) => ({
  ...{ mode: 'managed', type, name, ...rest },
  instances: [{ attributes: { id, admin_pass: SECRET }, ...instance }],
});
const stateOf = (resources, rest = {}) => JSON.stringify({ version: 4, resources, ...rest });

function read(text) {
  const shell = new Shell();
  return readTofuState(join(shell.folder, shell.write('state.json', text)));
}

test('a state chooses the objects and gives them its names', async () => {
  const world = await createWorld();
  const { neutron, network, rule, server } = byHand(world);
  const [lan, other] = [await network('lan', '10.3.0.0/24'), await network('other', '10.4.0.0/24')];
  const group = await neutron('security_group', { name: 'web' });
  const ssh = await rule(group, { protocol: 'tcp', port_range_min: 22, port_range_max: 22 });
  const web = await server('web', { networks: [{ uuid: other.id }] });
  const text = stateOf([
    managed('openstack_networking_network_v2', 'main', lan.id),
    managed('openstack_networking_network_v2', 'theirs', other.id, { mode: 'data' }),
    managed('openstack_networking_secgroup_v2', 'main', group.id),
    managed('openstack_networking_secgroup_rule_v2', 'ssh', ssh.id),
    managed('openstack_compute_instance_v2', 'node', web.id, { module: 'module.app' }, { index_key: 'blue' }),
    managed('openstack_compute_instance_v2', 'gone', '0f0f0f0f-0000-4000-8000-000000000000'),
    managed('random_password', 'root', SECRET),
  ]);
  const tofu = read(`\ufeff${text.replaceAll(',', ',\r\n')}`);
  const captured = await world.command((session) => captureProject(session, { tofu }));

  expect(captured.imports).toEqual({
    main_network: lan.id,
    main_security_group: group.id,
    app_node_blue: web.id,
  });
  expect(captured.template).toContain(`external_id: ${other.id}`);
  expect(captured.leftOut.map(({ object }) => object)).toEqual([
    'openstack_compute_instance_v2.gone',
    'random_password.root',
  ]);
  expect(JSON.stringify(captured)).not.toContain(SECRET);
});

const SERVER = managed('openstack_compute_instance_v2', 'web', 'id');

test.each([
  ['cut short', stateOf([SERVER]).slice(0, -4), /./],
  ['empty', '', /./],
  ['a list', '[]', /not a map/],
  ['encrypted', JSON.stringify({ encrypted_data: SECRET }), /encrypted/],
  ['the output of "show"', JSON.stringify({ format_version: '1.0', values: {} }), /no "version"/],
  ['newer', stateOf([], { version: 5 }), /version is 5/],
  ['without resources', stateOf(null), /"resources" is not a list/],
  ['without a type', stateOf([{ ...SERVER, type: 7 }]), /"type" of resource 1/],
  [
    'without instances',
    stateOf([{ ...SERVER, instances: [SECRET] }]),
    /"instances" of openstack_compute_instance_v2.web/,
  ],
  ['without an id', stateOf([{ ...SERVER, instances: [{ index_key: 0 }] }]), /id of .*web\[0\]/],
])('a state that is %s is refused', async (_, text, message) => {
  const [error] = await errorsOf((async () => read(text))());
  expect(error.message).toMatch(message);
  expect(error.message).not.toContain(SECRET);
});
