import { setTimeout } from 'node:timers/promises';
import { expect, test } from 'vitest';
import { chance } from '../simulation/seeded-random.ts';
import { Shell } from '../support/cli.ts';
import { countsOf, labProject } from '../support/project.ts';

const KILLS = 21;
const ref = (name: string) => ({ get_resource: name });
const param = (name: string) => ({ get_param: name });

const NODE = {
  parameters: { network: { type: 'string' }, release: { type: 'string' } },
  resources: {
    port: { type: 'OS::Neutron::Port', properties: { network: param('network'), tags: [param('release')] } },
    server: {
      type: 'OS::Nova::Server',
      properties: {
        image: 'cirros',
        flavor: 'm1.nano',
        networks: [{ port: ref('port') }],
        user_data_format: 'RAW',
        user_data: param('release'),
      },
    },
    volume: { type: 'OS::Cinder::Volume', properties: { size: 1, description: param('release') } },
    attachment: {
      type: 'OS::Cinder::VolumeAttachment',
      properties: { instance_uuid: ref('server'), volume_id: ref('volume') },
    },
  },
};

const ROOT = {
  parameters: { release: { type: 'string' } },
  resources: {
    network: { type: 'OS::Neutron::Net' },
    subnet: { type: 'OS::Neutron::Subnet', properties: { network: ref('network'), cidr: '10.7.0.0/24' } },
    firewall: { type: 'OS::Neutron::SecurityGroup', properties: { description: param('release') } },
    nodes: {
      type: 'OS::Heat::ResourceGroup',
      depends_on: 'subnet',
      properties: {
        count: 2,
        resource_def: {
          type: 'node.yaml',
          properties: { network: ref('network'), release: param('release') },
        },
      },
    },
  },
};

test(`${KILLS} kills at random moments of create, update and delete leak and duplicate nothing`, async () => {
  const project = await labProject();
  const shell = new Shell(project.env);
  shell.write('node.yaml', NODE);
  const up = (release: string) => [
    'up',
    's',
    '-t',
    shell.write('root.yaml', ROOT),
    '-P',
    `release=${release}`,
    '--yes',
  ];
  const phases = { CREATE: up('one'), UPDATE: up('two'), DELETE: ['down', 's', '--yes'] };

  async function expectWhole() {
    const objects = await project.objects();
    expect(countsOf(objects)).toEqual({
      networks: 1,
      subnets: 1,
      securityGroups: 1,
      ports: 2,
      servers: 2,
      volumes: 2,
    });
    const recorded = (await shell.json('resources', 's')).map(({ id }) => id);
    expect(recorded).toEqual(expect.arrayContaining(Object.values(objects).flat()));
    const volumes = await project.cloud.volume.list(['volumes', 'detail'], 'volumes');
    expect(
      volumes.flatMap(({ attachments }) => attachments.map(({ server_id }) => server_id)).sort(),
    ).toEqual(objects.servers);
  }

  // The first round is left alone, to learn how long each phase takes.
  const lengths = new Map<string, number>();
  let kills = 0;
  for (let round = 0; kills < KILLS; round++) {
    for (const [phase, command] of Object.entries(phases)) {
      const run = shell.start(...command);
      await run.shows(`${phase}_IN_PROGRESS   stack s`);
      const started = Date.now();
      const length = lengths.get(phase);
      if (length) setTimeout(chance(round, phase) * length * 0.9).then(() => run.child.kill('SIGKILL'));
      const { status, stderr } = await run.result;
      if (status === null) {
        kills++;
        const isGone = phase === 'DELETE' && (await shell.json('list')).length === 0;
        if (!isGone) await shell.ok(...command);
      } else {
        expect(status, stderr).toBe(0);
        lengths.set(phase, Date.now() - started);
      }
      if (phase === 'DELETE') expect(await project.objects()).toEqual({});
      else await expectWhole();
    }
  }
}, 3_600_000);
