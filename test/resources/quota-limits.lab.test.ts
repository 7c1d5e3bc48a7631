import { expect, test } from 'vitest';
import { readCloudSettings } from '../../src/openstack/index.ts';
import { labProject } from '../support/project.ts';
import { createWorld } from '../support/world.ts';

test.each([
  ['Nova', 'compute', ['os-quota-sets'], 'quota_set', ['cores', 'instances', 'ram']],
  ['Cinder', 'volume', ['os-quota-sets'], 'quota_set', ['volumes', 'snapshots', 'gigabytes']],
  ['Neutron', 'network', ['quotas'], 'quota', ['network', 'port', 'router']],
  ['Octavia', 'loadBalancer', ['lbaas', 'quotas'], 'quota', ['listener', 'pool', 'member']],
])(
  'a limit of %s that was set by hand outlives the quota',
  async (name, service, route, key, [first, second, byHand]) => {
    const { id: project, admin } = await labProject();
    const world = await createWorld({
      settings: readCloudSettings({ cloud: 'lab-admin', env: process.env }),
    });
    const limits = async () => (await admin[service].get([...route, project]))[key];
    const quota = (own) => ({
      resources: { quota: { type: `OS::${name}::Quota`, properties: { project, ...own } } },
    });
    await admin[service].put([...route, project], { [key]: { [byHand]: 777 } });
    const before = await limits();

    await world.up('quota', quota({ [first]: 71, [second]: 72 }));
    await world.up('quota', quota({ [first]: 71 }));
    expect(await limits()).toEqual({ ...before, [first]: 71 });
    await world.down('quota');
    expect(await limits()).toEqual(before);
    await admin[service].delete([...route, project]);
  },
);
