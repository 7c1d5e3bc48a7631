import { readdirSync, readFileSync, renameSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, it } from 'vitest';
import { describeWithCorpus } from '../support/corpus-tests.ts';
import { hearth, readData, realModel } from './support.ts';

const NAME = 'drivetrain-ha-clusters';
const CLUSTER = `cluster.${NAME}`;
const FOLDER = `classes/cluster/${NAME}`;
const NODES = ['-u', `nodes/${NAME}`];
const host = (name: string) => `${name}.${NAME}.local`;

interface Finding {
  code: string;
  message: string;
  file: string;
  line: number;
  related: { message: string; file: string; line: number }[];
}

async function lint(root: string, ...flags: string[]) {
  const all: Finding[] = (await hearth(root, 'inventory', 'lint', '--json', ...flags)).json().diagnostics;
  return (code: string) => all.filter((finding) => finding.code === code);
}

describeWithCorpus('the commit "Fix a dual inheritance"', () => {
  it('1: finds the classes that were reached twice, and the one that is now', async () => {
    const ranked = (await lint(realModel('base-classes'), ...NODES))('dual-inheritance');
    // It changes no value, so it comes straight after those that do.
    const before = ranked.find(({ message }) => !message.includes('would change'));
    expect(before?.file).toBe(`${FOLDER}/infra/init.yml`);
    expect(before?.related.filter(({ message }) => message.startsWith('skipped'))).toHaveLength(9);

    const [after] = (await lint(realModel('seed', 'base-classes'), ...NODES))('dual-inheritance');
    expect(after?.message).toContain(`${CLUSTER} is reached by more than one path on ${host('cid01')}`);
    expect(after?.related.map(({ message }) => message)).toEqual([
      `counts: node > ${CLUSTER}.infra.config > ${CLUSTER}`,
      `skipped: node > ${CLUSTER}.cicd.control.master > ${CLUSTER}.cicd.control > ${CLUSTER}`,
    ]);
  });

  it('2 and 3: finds the lines that do nothing, and the values that are beaten', async () => {
    const root = realModel('seed', 'base-classes', 'overrides');
    const found = await lint(root, ...NODES);
    expect(found('ineffective-mention')[0]?.message).toContain(
      'Listing cluster.overrides has no effect on 3 nodes',
    );

    const [publicHost, password, ...others] = found('beaten-override');
    expect(others).toEqual([]);
    expect(publicHost?.message).toContain(
      '"_param:cluster_public_host" in cluster.overrides does not win on 4 nodes',
    );
    expect(password).toMatchObject({
      message: expect.stringContaining(`does not win on ${host('cfg01')} and ${host('cid01')}`),
      file: 'classes/cluster/overrides.yml',
      line: 5,
      related: [{ file: `${FOLDER}/infra/config.yml`, line: 19 }],
    });
    expect(found('beaten-value')).toMatchObject([
      {
        file: `${FOLDER}/infra/config.yml`,
        line: 18,
        related: [{ file: `${FOLDER}/cicd/control/init.yml`, line: 110 }],
      },
    ]);
    expect((await lint(realModel('overrides'), ...NODES))('beaten-override')).toHaveLength(1);

    const { order } = (await hearth(root, 'inventory', 'explain', host('cid01'), '--json', ...NODES)).json();
    expect([order.indexOf(CLUSTER) + 1, order.length]).toEqual([74, 210]);
  });

  it('4: shows what changes on each node, though the commit holds no generated file', async () => {
    const after = realModel('seed', 'base-classes');
    renameSync(join(after, `nodes/${NAME}/_generated`), join(after, 'set-aside'));
    const run = await hearth(after, 'inventory', 'diff', realModel('base-classes'), '--json', ...NODES);
    const [cfg01, cid01, cid02, cid03] = run.json().nodes.map(({ changes }: { changes: [] }) => changes);
    const keys = (changes: Record<string, string>[], wanted: string) =>
      changes.filter(({ section }) => section === wanted).map(({ key }) => key);

    expect(keys(cfg01, 'parameters')).toEqual(
      [1, 2, 3].map((n) => `reclass:storage:node:cicd_control_node0${n}:classes`),
    );
    expect(keys(cid02, 'parameters')).toEqual(['_param:salt_api_password', '_param:salt_api_password_hash']);
    expect(cid03).toEqual(cid02);
    expect(keys(cid01, 'classes')).toHaveLength(28);
    // The empty key is the new order of the applications that it had.
    expect(keys(cid01, 'applications')).toEqual(['git', 'reclass', 'sphinx', 'nginx', '']);
    expect(cid01).toContainEqual({
      section: 'parameters',
      key: '_param:salt_minion_ca_host',
      before: host('ci01'),
      after: host('cid01'),
    });
  });

  it('4 and 5: names the nodes that stop rendering, and the class that they lost or could take', async () => {
    const after = realModel('seed');
    const { stdout, exit } = await hearth(after, 'inventory', 'diff', realModel(), ...NODES);
    expect(exit).toBe(1);
    expect(stdout).toContain('Compared 4 nodes: 4 broken.');
    expect(stdout).toMatch(/used to come from service\.linux\.system, .* > system\.linux\.system\.single\./);
    const alone = await hearth(after, 'reclass', '-b', '.', '-n', host('cid02'), ...NODES);
    expect(alone.stderr).toContain('inherit a class that does: service.linux.system');
  });
});

describeWithCorpus('the tools on the Mirantis model', () => {
  it('lints all six clusters on two screens or so, and finds the known mistakes', async () => {
    const root = realModel();
    const { stdout } = await hearth(root, 'inventory', 'lint');
    expect(stdout.split('\n').length).toBeLessThan(160);
    expect(stdout).toContain('cluster.os-ha-ovs.openstack.gateway inherits cluster.virtual-mcp11-ovs');
    expect(stdout).toMatch(/Cannot resolve \$\{_param:single_address\}.* stops 3 nodes: osd0/);
    expect((await lint(root))('ineffective-rule')).toHaveLength(4);
  });

  it('generates the declared nodes, and a registered one from its facts', async () => {
    const root = realModel();
    const clusters = readdirSync(join(root, 'nodes'));
    const read = (folder: string) =>
      Object.fromEntries(
        readdirSync(join(root, folder)).map((name) => [name, readData(join(root, folder, name))]),
      );
    for (const cluster of clusters)
      renameSync(join(root, 'nodes', cluster, '_generated'), join(root, cluster));
    await hearth(root, 'inventory', 'generate');
    for (const cluster of clusters) {
      const declared = Object.entries(read(cluster)).filter(([name]) => !/^(cmp|gtw|prx|cfs)/.test(name));
      expect(read(`nodes/${cluster}/_generated`)).toEqual(Object.fromEntries(declared));
    }

    const facts = {
      hostname: 'gtw01',
      cluster: 'os-ha-ovs',
      os: 'xenial',
      control_ip: '172.16.10.113',
      master_ip: '192.168.10.90',
      tenant_ip: '10.1.0.113',
      external_ip: '10.16.0.113',
    };
    const flags = Object.entries(facts).flatMap(([name, value]) => ['--fact', `node_${name}=${value}`]);
    await hearth(root, 'inventory', 'generate', 'cfg01.os-ha-ovs.local', ...flags);
    const file = 'gtw01.os-ha-ovs.local.yml';
    expect(read('nodes/os-ha-ovs/_generated')[file]).toEqual(read('os-ha-ovs')[file]);
    expect(readData(join(root, 'classes/cluster/overrides.yml')).parameters._param).toEqual({
      openstack_gateway_node01_address: '172.16.10.113',
    });
  });

  it('gives one error, which names the misspelt key', async () => {
    const root = realModel();
    const path = join(root, 'classes/cluster/os-ha-ovs/openstack/init.yml');
    writeFileSync(path, readFileSync(path, 'utf8').replace('cluster_vip_address:', 'cluster_vip_adress:'));
    const run = await hearth(root, 'reclass', '-b', '.', '-u', 'nodes/os-ha-ovs', '-i');
    expect(run.codes).toEqual(['unresolved-reference']);
    expect(run.stderr).toMatch(
      /"_param:cluster_vip_adress" is set, at classes\/cluster\/os-ha-ovs\/openstack\/init.yml:\d+/,
    );
  });
});
