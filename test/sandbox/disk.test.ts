import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { createInterface } from 'node:readline';
import { build } from 'esbuild';
import { afterAll, beforeAll, describe, expect, onTestFinished, test } from 'vitest';
import { lookUp } from '../../src/resources/kit/lookups.ts';
import { openSandbox } from '../../src/sandbox/index.ts';
import { logIn, outcome, steppedClock } from './support.ts';

function folderWith(files = {}) {
  const folder = mkdtempSync(join(tmpdir(), 'hearth-sandbox-'));
  onTestFinished(() => rmSync(folder, { recursive: true }));
  for (const [name, text] of Object.entries(files)) writeFileSync(join(folder, name), text);
  return folder;
}

async function open(folder, clock = steppedClock()) {
  const sandbox = openSandbox(folder, { clock });
  onTestFinished(() => sandbox.close());
  return { sandbox, cloud: await logIn(sandbox, clock) };
}

function problemsOf(folder) {
  try {
    openSandbox(folder).close();
    return [];
  } catch (error) {
    return error.diagnostics;
  }
}

test('what one opening begins, the next finishes', async () => {
  const [folder, clock] = [folderWith(), steppedClock()];
  const first = await open(folder, clock);
  const imageRef = await lookUp(first.cloud, 'glance.image', 'cirros');
  const networks = [{ uuid: await lookUp(first.cloud, 'neutron.network', 'private') }];
  await first.cloud.compute.post(['servers'], {
    server: { name: 'wëb', flavorRef: '1', imageRef, networks },
  });
  first.sandbox.close();

  await clock.sleep(1000);
  const { sandbox } = await open(folder, clock);
  expect(sandbox.objects()).toMatchObject([
    { kind: 'port' },
    { kind: 'server', name: 'wëb', body: { status: 'ACTIVE' } },
  ]);
});

test("two openings see each other's creates and deletes, and do a task once", async () => {
  const [folder, clock] = [folderWith(), steppedClock()];
  const [one, two] = [await open(folder, clock), await open(folder, clock)];
  const { network } = await one.cloud.network.post(['networks'], { network: {} });
  await two.cloud.network.delete(['networks', network.id]);
  expect(await outcome(one.cloud.network.get(['networks', network.id]))).toBe('404 NetworkNotFound');

  const { volume } = await one.cloud.volume.post(['volumes'], { volume: { size: 1 } });
  expect(two.sandbox.objects()).toMatchObject([{ body: { status: 'creating' } }]);
  await clock.sleep(1000);
  await one.cloud.volume.delete(['volumes', volume.id]);
  expect(two.sandbox.objects()).toMatchObject([{ body: { status: 'deleting' } }]);
});

test('a damaged file is named', () => {
  expect(problemsOf(folderWith({ 'sandbox.db': 'not a database, '.repeat(100) }))).toMatchObject([
    { code: 'sandbox-unusable', message: expect.stringContaining('sandbox.db') },
  ]);
});

describe('processes', () => {
  // Inside the package, so that the bundle finds its dependencies.
  const cache = join(import.meta.dirname, '../../node_modules/.cache');
  let program = '';
  beforeAll(async () => {
    mkdirSync(cache, { recursive: true });
    program = join(mkdtempSync(join(cache, 'port-maker-')), 'main.mjs');
    const entryPoints = [join(import.meta.dirname, 'port-maker.ts')];
    await build({
      entryPoints,
      outfile: program,
      bundle: true,
      platform: 'node',
      format: 'esm',
      packages: 'external',
    });
  });
  afterAll(() => rmSync(join(program, '..'), { recursive: true }));

  async function makePorts(folder, count, killAfter = Number.POSITIVE_INFINITY) {
    const child = spawn(process.execPath, [program, folder, String(count)], {
      stdio: ['ignore', 'pipe', 'inherit'],
    });
    const ended = once(child, 'close');
    const ids = [];
    for await (const id of createInterface(child.stdout))
      if (ids.push(id) === killAfter) child.kill('SIGKILL');
    const [status, signal] = await ended;
    return { ids, ending: signal ?? status };
  }

  async function expectWhole(folder, runs) {
    const ports = (await open(folder)).sandbox.objects();
    expect(ports.map(({ id }) => id)).toEqual(expect.arrayContaining(runs.flatMap(({ ids }) => ids)));
    // Each request makes two.
    expect(ports.length % 2).toBe(0);
    expect(new Set(ports.map(({ body }) => body.fixed_ips[0].ip_address)).size).toBe(ports.length);
    return ports;
  }

  test('three that start on an empty folder share one cloud', async () => {
    const folder = folderWith();
    const runs = await Promise.all([1, 2, 3].map(() => makePorts(folder, 100)));
    expect(runs.map(({ ending }) => ending)).toEqual([0, 0, 0]);
    expect(await expectWhole(folder, runs)).toHaveLength(600);
  });

  test('kill -9 loses nothing that was answered, and leaves no request half done', async () => {
    const folder = folderWith();
    const runs = await Promise.all([1, 7, 30].map((killAfter) => makePorts(folder, 30_000, killAfter)));
    expect(runs.map(({ ending }) => ending)).toEqual(['SIGKILL', 'SIGKILL', 'SIGKILL']);
    await expectWhole(folder, runs);
  });
});

describe('sandbox.yaml', () => {
  const SETTINGS = `\uFEFFimages: [ubuntu, 22.10]
flavors: [small, {name: big, vcpus: 16}]
networks: [{name: ext-net, external: true, cidr: 198.51.100.0/24}, office]
key_pairs: [mine]
volume_types: [ssd]
availability_zones: [east]
quotas: {volume.volumes: 1}
`.replaceAll('\n', '\r\n');

  test('adds its objects once, however often it is opened', async () => {
    const folder = folderWith({ 'sandbox.yaml': SETTINGS });
    await open(folder);
    const { cloud, sandbox } = await open(folder);
    expect(sandbox.objects()).toEqual([]);
    for (const [kind, name] of [
      ['glance.image', '22.10'],
      ['nova.flavor', 'small'],
      ['neutron.network', 'office'],
      ['nova.keypair', 'mine'],
    ])
      await expect(lookUp(cloud, kind, name)).resolves.toBeTruthy();
    expect(
      (await cloud.compute.get(['flavors', await lookUp(cloud, 'nova.flavor', 'big')])).flavor.vcpus,
    ).toBe(16);

    const floating_network_id = await lookUp(cloud, 'neutron.network', 'ext-net');
    const { floatingip } = await cloud.network.post(['floatingips'], { floatingip: { floating_network_id } });
    expect(floatingip.floating_ip_address).toMatch(/^198\.51\.100\./);
    const create = () =>
      outcome(
        cloud.volume.post(['volumes'], {
          volume: { size: 1, volume_type: 'ssd', availability_zone: 'east' },
        }),
      );
    expect([await create(), await create()]).toEqual(['ok', '413 overLimit']);
  });

  test('accept_unknown makes what is looked up, of the listed kinds alone', async () => {
    const folder = folderWith({ 'sandbox.yaml': 'accept_unknown: [images, flavors]' });
    const { cloud } = await open(folder);
    const image = await lookUp(cloud, 'glance.image', 'Fedora 40');
    expect(await lookUp((await open(folder)).cloud, 'glance.image', 'Fedora 40')).toBe(image);
    expect(await lookUp(cloud, 'nova.flavor', 'huge')).toBe('huge');
    expect(await lookUp(cloud, 'nova.flavor', 'm1.tiny')).toBe('1');
    await expect(lookUp(cloud, 'neutron.network', 'office')).rejects.toThrow('no network');
  });

  test('a network that cannot be routed to public is refused', () => {
    const folder = folderWith({ 'sandbox.yaml': 'networks: [{name: a, cidr: 172.24.0.0/24}]' });
    expect(problemsOf(folder)).toMatchObject([
      { code: 'bad-sandbox-setting', message: expect.stringContaining('172.24.0.0/24') },
    ]);
  });

  test('every mistake is reported, each at its place', () => {
    const text =
      'image: [a]\nflavors: [{name: b, ram: lots}, {disk: 1}]\nnetworks: [{name: c, cidr: 10.0.0.0/33}]\nkey_pairs: mine\n';
    const problems = problemsOf(folderWith({ 'sandbox.yaml': text }));
    expect(problems.map(({ span }) => span.start)).toEqual(
      ['image', 'lots', '{disk', '10.0.0.0/33', 'mine'].map((part) => text.indexOf(part)),
    );
    expect(problems[0].hint).toBe('Did you mean "images"?');
  });
});
