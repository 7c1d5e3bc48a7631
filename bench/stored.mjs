// How quickly the service answers with 100,000 stacks in PostgreSQL, all in one project, while guests poll.
import { ok, strictEqual } from 'node:assert';
import { setTimeout as sleep } from 'node:timers/promises';
import pLimit from 'p-limit';
import { HEARTH, importTypeScript, percentile, reading, repeat } from './measure.mjs';
import { copyStack } from './seed.mjs';

const STACKS = Number(process.env.STORED_STACKS ?? 100_000);
/** How many are created through the API. The rest are copies. */
const CREATED = 200;
/** These few stacks' guests poll as often as all of `POLLING_GUESTS` would. */
const GUESTS = 50;
const POLLING_GUESTS = Number(process.env.POLLING_GUESTS ?? 5000);
const POLL_SECONDS = 30;
const SAMPLES = 200;
const CLIENTS = 16;
const PAGE = 50;
const PAGES = {
  [`A page of ${PAGE} of ${STACKS.toLocaleString('en')} stacks`]: '',
  'The same, by name': 'sort_keys=stack_name',
  'The same, by status': 'status=COMPLETE&sort_keys=stack_status',
  'The same, with nested stacks': 'show_nested=true',
  'The same, with a count': 'with_count=true',
};

const value = (text) => ({ type: 'OS::Heat::Value', properties: { value: text } });
const hot = (resources, output) => ({
  heat_template_version: '2021-04-16',
  resources,
  outputs: { out: { value: output } },
});
const PLAIN = hot(
  { a: value('x'), b: value({ get_attr: ['a', 'value'] }), c: value('z') },
  { get_attr: ['b', 'value'] },
);
const WITH_GUEST = hot(
  {
    server: {
      type: 'OS::Nova::Server',
      properties: {
        image: 'cirros',
        flavor: 'm1.tiny',
        networks: [{ network: 'private' }],
        user_data_format: 'SOFTWARE_CONFIG',
      },
      metadata: { role: { get_attr: ['role', 'value'] } },
    },
    role: value('web'),
    config: { type: 'OS::Heat::SoftwareConfig', properties: { config: 'echo marker' } },
    deployment: {
      type: 'OS::Heat::SoftwareDeployment',
      properties: {
        server: { get_resource: 'server' },
        config: { get_resource: 'config' },
        signal_transport: 'NO_SIGNAL',
      },
    },
  },
  { get_attr: ['server', 'os_collect_config', 'cfn'] },
);

async function get(cluster, path) {
  const { status, body } = await cluster.send(0, 'GET', path);
  strictEqual(status, 200);
  return body;
}

async function create(cluster, name, template) {
  const { status, body } = await cluster.send(0, 'POST', '/stacks', { stack_name: name, template });
  strictEqual(status, 201);
  return `/stacks/${name}/${body.stack.id}`;
}

/** Creates stacks through the API, waits for them, and gives their paths. */
async function createMany(cluster, prefix, count, template) {
  const paths = await pLimit(CLIENTS).map(Array(count).keys(), (index) =>
    create(cluster, prefix + index, template),
  );
  while ((await get(cluster, '/stacks?status=IN_PROGRESS&limit=1')).stacks.length > 0) await sleep(200);
  strictEqual((await get(cluster, '/stacks?status=FAILED')).stacks.length, 0);
  return paths;
}

const anyOf = (choices) => choices[Math.floor(Math.random() * choices.length)];
const idIn = (path) => path.split('/').at(-1);

async function millisecondsOf(work) {
  const started = performance.now();
  await work();
  return performance.now() - started;
}

const slowest = (work, milliseconds) =>
  reading(`${work}, 95th percentile`, percentile(milliseconds, 95), 'ms');

/**
 * Polls at the guests' rate, however slow the answers are. The returned function stops, and gives their
 * times. A poll that fails counts as endless.
 */
function keepPolling(poll) {
  const polls = [];
  const began = performance.now();
  const timer = setInterval(() => {
    const due = ((performance.now() - began) / 1000) * (POLLING_GUESTS / POLL_SECONDS);
    while (polls.length < due) polls.push(millisecondsOf(poll).catch(() => Number.POSITIVE_INFINITY));
  }, 2).unref();
  return () => {
    clearInterval(timer);
    return Promise.all(polls);
  };
}

async function* timeRequests(cluster, paths) {
  const time = async (work, ask) => slowest(work, await repeat(SAMPLES, () => millisecondsOf(ask)));
  // In each order, a whole page follows any of these.
  const markers = paths.slice(2 * PAGE, -2 * PAGE);
  for (const [work, query] of Object.entries(PAGES)) {
    yield await time(work, async () => {
      const { stacks, count } = await get(
        cluster,
        `/stacks?limit=${PAGE}&marker=${idIn(anyOf(markers))}&${query}`,
      );
      strictEqual(stacks.length, PAGE);
      ok(count === undefined || count === STACKS);
    });
  }
  yield await time('One of them, with its outputs', async () => {
    strictEqual((await get(cluster, anyOf(paths))).stack.outputs[0].output_value, 'x');
  });
}

export async function* measure() {
  const { Cluster, signedUrl } = await importTypeScript('test/chaos/cluster.ts', 'test/server/signing.ts');
  const cluster = new Cluster(HEARTH[1]);
  try {
    await cluster.start(1, 1, { limits: { stacks_per_project: STACKS }, log_level: 'warn' });
    const withGuests = await createMany(cluster, 'guest-', GUESTS, WITH_GUEST);
    const started = performance.now();
    const [original] = await createMany(cluster, 'plain-', CREATED, PLAIN);
    const rate = CREATED / ((performance.now() - started) / 1000);
    yield reading('Stacks of three values, through one API and one worker', rate, 'a second');

    const location = { folder: cluster.folder, url: cluster.database };
    const paths = await copyStack(location, idIn(original), STACKS - GUESTS - CREATED);
    const guests = await Promise.all(withGuests.map((path) => get(cluster, `${path}/outputs/out`)));
    const stopPolling = keepPolling(async () => {
      const cfn = anyOf(guests).output.output_value;
      const keys = { access: cfn.access_key_id, secret: cfn.secret_access_key };
      const action = {
        Action: 'DescribeStackResource',
        StackName: cfn.stack_name,
        LogicalResourceId: 'server',
      };
      ok((await (await fetch(signedUrl(cfn.metadata_url, keys, action))).text()).includes('echo marker'));
    });
    try {
      yield* timeRequests(cluster, paths);
    } finally {
      await stopPolling();
    }
    yield slowest(`A guest's poll, at the rate of ${POLLING_GUESTS} guests`, await stopPolling());
  } finally {
    await cluster.stop();
  }
}
