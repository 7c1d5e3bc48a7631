// How quickly the service answers with 10,000 stacks in PostgreSQL, all in one project.
import { ok, strictEqual } from 'node:assert';
import { setTimeout as sleep } from 'node:timers/promises';
import pLimit from 'p-limit';
import { HEARTH, importTypeScript, percentile, reading, repeat } from './measure.mjs';

const STACKS = 10_000;
const GUESTS = 50;
const SAMPLES = 500;
const CLIENTS = 16;
const PAGE = 50;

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
    },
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

/** Gives the paths of the stacks. The first `GUESTS` have a server. */
async function fill(cluster) {
  const create = async (index) => {
    const request = { stack_name: `s${index}`, template: index < GUESTS ? WITH_GUEST : PLAIN };
    const { status, body } = await cluster.send(0, 'POST', '/stacks', request);
    strictEqual(status, 201);
    return `/stacks/s${index}/${body.stack.id}`;
  };
  const paths = await pLimit(CLIENTS).map(Array(STACKS).keys(), create);
  while ((await get(cluster, '/stacks?status=IN_PROGRESS&limit=1')).stacks.length > 0) await sleep(1000);
  strictEqual((await get(cluster, '/stacks?status=COMPLETE&limit=1&with_count=true')).count, STACKS);
  return paths;
}

async function latency(work, choices, ask) {
  const milliseconds = await repeat(SAMPLES, async () => {
    const started = performance.now();
    await ask(choices[Math.floor(Math.random() * choices.length)]);
    return performance.now() - started;
  });
  return reading(`${work}, 95th percentile`, percentile(milliseconds, 95), 'ms');
}

export async function* measure() {
  const { Cluster, signedUrl } = await importTypeScript('test/chaos/cluster.ts', 'test/server/signing.ts');
  const cluster = new Cluster(HEARTH[1]);
  try {
    await cluster.start(1, 1, { limits: { stacks_per_project: STACKS }, log_level: 'warn' });
    const started = performance.now();
    const paths = await fill(cluster);
    const rate = STACKS / ((performance.now() - started) / 1000);
    yield reading('Stacks of three values, through one API and one worker', rate, 'a second');

    yield latency(`A page of ${PAGE} of 10,000 stacks`, paths.slice(2 * PAGE), async (path) => {
      const { stacks } = await get(cluster, `/stacks?limit=${PAGE}&marker=${path.split('/').at(-1)}`);
      strictEqual(stacks.length, PAGE);
    });
    yield latency('One of them, with its outputs', paths.slice(GUESTS), async (path) => {
      strictEqual((await get(cluster, path)).stack.outputs[0].output_value, 'x');
    });
    const guests = await Promise.all(
      paths.slice(0, GUESTS).map((path) => get(cluster, `${path}/outputs/out`)),
    );
    yield latency("A guest's metadata", guests, async ({ output: { output_value: cfn } }) => {
      const keys = { access: cfn.access_key_id, secret: cfn.secret_access_key };
      const action = {
        Action: 'DescribeStackResource',
        StackName: cfn.stack_name,
        LogicalResourceId: 'server',
      };
      ok((await (await fetch(signedUrl(cfn.metadata_url, keys, action))).text()).includes('echo marker'));
    });
  } finally {
    await cluster.stop();
  }
}
