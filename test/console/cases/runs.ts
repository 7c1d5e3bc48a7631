import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { connect, passwordSettings, systemClock } from '../../../src/openstack/index.ts';
import { createSandbox } from '../../../src/sandbox/index.ts';
import { openStorage } from '../../../src/store/index.ts';
import { net, param, port, resource, server, subnet, volume } from '../../stacks/stack.ts';
import { hasPostgres, Postgres } from '../../support/postgres.ts';
import { createWorld, errorsOf, World } from '../../support/world.ts';
import { consoleOf, PATIENCE } from '../browser.ts';

const work = (properties, ...needs) => resource('Heat::TestResource', properties, { depends_on: needs });
const hook = (name, hooks) => ({ environments: [{ resource_registry: { resources: { [name]: { hooks } } } }] });

async function clearHook(world, address) {
  const { store } = await world.session();
  const [{ record }] = await store.stacks();
  await store.send(record.id, { kind: 'clear-hook', address });
}

/** Resolves once a run has paused at a hook. */
const pause = (world) =>
  new Promise<void>((resolve) => {
    world.onEvent = (event) => event.hook && resolve();
  });

export function runCases(open) {
  test("shows each run's own critical path, and what changed between runs", async () => {
    const world = await createWorld();
    const template = (value, needed) => ({
      resources: {
        slow: work({ value, wait_secs: 20 }),
        quick: work({ value, wait_secs: 5 }),
        between: work({}, needed),
        last: work({ value, wait_secs: 60 }, 'between'),
      },
    });
    await world.up('s', template('one', 'slow'));
    await world.up('s', template('two', 'quick'));
    const { page, sees, view, shows, shoot } = await open(await consoleOf(world, 's'));
    await view('Timeline');
    await page.getByLabel('Only the critical path').check();
    await shows('td a', ['quick', 'last']);
    await page.getByLabel('Run', { exact: true }).selectOption('1');
    await shows('td a', ['slow', 'between', 'last']);

    await view('History');
    await page.getByRole('row', { name: /^Run 2.*update complete.*update 3/ }).waitFor();
    await view('Changes');
    await sees(/^\+\s*"value": "two"/);
    await shoot('history');
  });

  test('renews Values and Plan after a run, and shows drift', async () => {
    const world = await createWorld();
    const template = (word) => ({
      parameters: { word: { type: 'string', default: word } },
      resources: { net: net({ name: param('word') }) },
      outputs: { name: { value: { get_attr: ['net', 'name'] } } },
    });
    await world.up('s', template('first'));
    const { page, sees, view, shoot } = await open(await consoleOf(world, 's', template('third')));
    await view('Values');
    await page.getByRole('row', { name: 'name first' }).waitFor();
    await world.up('s', template('second'));
    await page.getByRole('row', { name: 'name second' }).waitFor();
    await view('Plan');
    await sees('Plan: 1 to update.');
    await world.up('s', template('third'));
    await sees('No changes.');

    await view('Drift');
    await sees('No drift in 1 object.');
    await world.cloud.network.put(['networks', await world.idOf('s', 'net')], { network: { name: 'by-hand' } });
    await page.getByRole('button', { name: 'Refresh' }).click();
    await sees('Drift in 1 of 1 object.');
    await sees(/name: "?third"? -> "?by-hand/);
    await shoot('drift');
  });

  test('puts the one member of 125 that failed a click away', async () => {
    const world = await createWorld();
    const member = {
      parameters: { index: { type: 'string' } },
      conditions: { unlucky: { equals: [param('index'), '97'] } },
      resources: { job: work({ fail: { if: ['unlucky', true, false] }, wait_secs: { if: ['unlucky', 1, 600] } }) },
    };
    const definition = { type: 'member.yaml', properties: { index: '%index%' } };
    const workers = resource('Heat::ResourceGroup', { count: 125, resource_def: definition });
    await errorsOf(world.up('s', { resources: { workers } }, { files: { 'member.yaml': member } }));
    const { page, view, shows, shoot } = await open(await consoleOf(world, 's'));

    await shows('.errors a', ['workers/97/job']);
    await shows('.box.failed b', ['✕ workers']);
    await view('workers/97/job');
    await page.locator('aside').getByText('as its "fail" property asks').waitFor();
    await view('workers');
    await shows('.box', 125);
    await shows('.box.failed', ['✕ 97']);
    await shows('.box.stopped', 124);
    await shoot('one-failed');
  });

  test('shows a bar grow while its resource is stuck, then deleted resources, then a notice', async () => {
    const world = await createWorld({ clock: systemClock });
    await world.up('s', { resources: { base: work({}), top: work({}, 'base') } }, hook('base', 'pre-delete'));
    const { page, sees, box, view } = await open(await consoleOf(world, 's'));
    await box('top', 'complete').waitFor();
    const paused = pause(world);
    const down = world.down('s');
    await paused;
    await box('top', 'deleted').waitFor();

    await view('Timeline');
    const seconds = async () => Number(/≥ ([\d.]+) s/.exec(await page.getByRole('row', { name: /^base pre-delete hook under way/ }).innerText())[1]);
    await expect.poll(seconds, PATIENCE).toBeGreaterThan(await seconds());

    await clearHook(world, 'base');
    await down;
    await sees('The stack "s" has been deleted.');
  });

  test.skipIf(!hasPostgres)('on PostgreSQL, follows a slow cloud until it fails, and says why the run was rolled back', async () => {
    const postgres = await new Postgres().start();
    const folder = mkdtempSync(join(tmpdir(), 'hearth-console-'));
    onTestFinished(() => postgres.stop().finally(() => rmSync(folder, { recursive: true })));
    const sandbox = createSandbox({ clock: systemClock, pace: 0.05 });
    const settings = passwordSettings(sandbox.login);
    const cloud = await connect(settings, { transport: sandbox.transport });
    const storage = await openStorage({ folder, url: await postgres.newDatabase() });
    const world = new World(systemClock, settings, sandbox.transport, cloud, storage, sandbox);
    onTestFinished(() => world.close());

    const base = { net: net(), subnet: subnet('10.0.0.0/24') };
    await world.up('s', { resources: base });
    const { page, box, view, shows, shoot } = await open(await consoleOf(world, 's'));
    await box('subnet', 'complete').waitFor();

    let requests = 0;
    world.fault = () => (++requests % 7 === 0 ? { kind: 'error-before', status: 503 } : { kind: 'slow-reply', milliseconds: 60 });
    sandbox.failNext('server');
    const resources = { ...base, port: port(), disk: volume(), host: server({}, { depends_on: ['port', 'disk'] }) };
    const update = errorsOf(world.up('s', { resources }, { rollback: true, ...hook('host', 'pre-create') }));
    await box('disk', 'complete').waitFor();
    await page.locator('header').getByText('update in progress').waitFor();
    await clearHook(world, 'host');
    await update;

    await shows('header .status', ['↩ rolled back']);
    await shows('.menu .sign', ['↩']);
    await shows('.errors b', ['Run 2: update failed.']);
    expect(await page.locator('.errors').innerText()).toMatch(/host: .*ERROR/i);
    await view('host');
    await box('host', 'deleted').waitFor();
    await shoot('rolled-back');
  });
}
