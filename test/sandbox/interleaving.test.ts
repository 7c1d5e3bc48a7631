import fc from 'fast-check';
import { expect, test } from 'vitest';
import { createSandbox } from '../../src/sandbox/index.ts';
import { logIn, NOTHING, outcome, steppedClock } from './support.ts';

const RECENT = { microversion: '2.60' };
const ACTIONS = [
  { resize: { flavorRef: '2' } },
  { confirmResize: null },
  { revertResize: null },
  { suspend: null },
  { resume: null },
  { createImage: { name: 'i' } },
];

/** Each takes `any`, which picks an object of a kind. */
function requestsOn({ network, compute, volume }, { imageRef, external }) {
  const boot = (fields) =>
    compute.post(
      ['servers'],
      { server: { name: 's', flavorRef: '1', imageRef, networks: 'none', ...fields } },
      RECENT,
    );
  const disk = (source_type, uuid, boot_index) => ({
    source_type,
    uuid,
    boot_index,
    destination_type: 'volume',
    volume_size: 1,
    delete_on_termination: true,
  });
  return [
    () => network.post(['networks'], { network: {} }),
    (any, n) =>
      network.post(['subnets'], {
        subnet: { network_id: any('network'), ip_version: 4, cidr: `10.9.${n % 3}.0/29` },
      }),
    (any) => network.post(['ports'], { port: { network_id: any('network') } }),
    () => network.post(['routers'], { router: { external_gateway_info: { network_id: external } } }),
    (any) => network.put(['routers', any('router'), 'add_router_interface'], { subnet_id: any('subnet') }),
    (any) =>
      network.post(['floatingips'], { floatingip: { floating_network_id: external, port_id: any('port') } }),
    () => volume.post(['volumes'], { volume: { size: 1 } }),
    (any) => volume.post(['snapshots'], { snapshot: { volume_id: any('volume'), force: true } }),
    (any) => volume.post(['backups'], { backup: { volume_id: any('volume'), force: true } }),
    (any, n) =>
      volume.post(
        ['volumes', any('volume'), 'action'],
        { 'os-extend': { new_size: n + 1 } },
        { microversion: '3.42' },
      ),
    () => boot({}),
    (any) => boot({ networks: [{ uuid: any('network') }, { port: any('port') }] }),
    (any) =>
      boot({
        imageRef: '',
        block_device_mapping_v2: [disk('image', imageRef, 0), disk('volume', any('volume'), -1)],
      }),
    (any) =>
      compute.post(['servers', any('server'), 'os-interface'], {
        interfaceAttachment: { port_id: any('port') },
      }),
    (any) => compute.delete(['servers', any('server'), 'os-interface', any('port')]),
    (any) =>
      compute.post(['servers', any('server'), 'os-volume_attachments'], {
        volumeAttachment: { volumeId: any('volume') },
      }),
    (any) => compute.delete(['servers', any('server'), 'os-volume_attachments', any('volume')]),
    (any, n) => compute.post(['servers', any('server'), 'action'], ACTIONS[n % ACTIONS.length], RECENT),
  ];
}

function remove(cloud, { kind, id, body }) {
  if (body.device_owner === 'network:router_interface')
    return cloud.network.put(['routers', body.device_id, 'remove_router_interface'], { port_id: id });
  const { compute: server, volume, image } = cloud;
  const service = { server, volume, snapshot: volume, backup: volume, image }[kind] ?? cloud.network;
  return service.delete([`${kind}s`, id]);
}

const step = fc.record({ request: fc.nat(21), choice: fc.nat(50), pause: fc.constantFrom(0, 0, 100, 500) });

test('after any requests in any order, refusals have changed nothing and everything can be deleted', async () => {
  const property = fc.asyncProperty(fc.array(step, { minLength: 80, maxLength: 80 }), async (steps) => {
    const clock = steppedClock();
    const sandbox = createSandbox({ clock });
    const cloud = await logIn(sandbox, clock);
    const [{ id: imageRef }] = await cloud.image.list(['images'], 'images');
    const [{ id: external }] = await cloud.network.list(['networks'], 'networks', {
      query: { name: 'public' },
    });
    const requests = requestsOn(cloud, { imageRef, external });
    const snapshot = () => sandbox.objects().sort((a, b) => a.id.localeCompare(b.id));

    for (const { request, choice, pause } of steps) {
      await clock.sleep(pause);
      const before = snapshot();
      const pick = (objects) => objects[choice % objects.length];
      const any = (kind) => pick(before.filter((object) => object.kind === kind))?.id ?? NOTHING;
      const sent = requests[request]?.(any, choice) ?? (pick(before) && remove(cloud, pick(before)));
      const result = await outcome(sent);
      // A fault of the sandbox itself would reach the client as a lost reply, which has no status.
      expect(result).toMatch(/^(ok|4\d\d)/);
      if (result !== 'ok') expect(JSON.stringify(snapshot())).toBe(JSON.stringify(before));
    }
    for (let round = 0; round < 8; round++) {
      for (const object of sandbox.objects()) await outcome(remove(cloud, object));
      await clock.sleep(1000);
    }
    expect(sandbox.objects()).toEqual([]);
  });
  await fc.assert(property, { seed: 1, numRuns: 25 });
});
