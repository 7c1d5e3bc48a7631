// How long a client of `hearth serve --sandbox` waits for the list of template versions while another sends heavy templates.
//
//   node bench/neighbours.mjs [PART OF A NAME]
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdtempSync, readFileSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { BOMBS, filesOf } from './bombs.mjs';
import { HEARTH, median } from './measure.mjs';

const numbered = (count, item) => Array.from({ length: count }, (_, index) => item(index));
const value = (expression) => `{type: OS::Heat::Value, properties: {value: ${expression}}}`;
const resources = (count, body) => `resources:\n${numbered(count, (n) => `  r${n}: ${body}\n`).join('')}`;
const SLOW = '{yaql: {expression: "range(100).select(range(100).sum()).sum()"}}';

const WORKLOADS = [
  { name: 'nothing', templates: [] },
  { name: 'each template of bench/limits.mjs', templates: BOMBS },
  { name: '5,000 resources in one template', templates: [{ template: resources(5000, value('x')) }] },
  {
    name: 'a group of 5,000',
    templates: [
      {
        template: `resources: {g: {type: OS::Heat::ResourceGroup, properties: {count: 5000, resource_def: ${value('x')}}}}`,
      },
    ],
  },
  { name: '30 slow YAQL expressions', templates: [{ template: resources(30, value(SLOW)) }] },
  { name: '3,000 slow YAQL expressions', templates: [{ template: resources(3000, value(SLOW)) }] },
  {
    name: '30 slow conditions',
    templates: [
      {
        template: `conditions:\n${numbered(30, (n) => `  c${n}: {equals: [${SLOW}, 1]}\n`).join('')}${numbered(30, (n) => `${n ? '' : 'resources:\n'}  r${n}: {type: OS::Heat::None, condition: c${n}}\n`).join('')}`,
      },
    ],
  },
];

const home = mkdtempSync(join(tmpdir(), 'hearth-bench-'));
const [node, command] = HEARTH;
const service = spawn(node, [command, 'serve', '--sandbox', '--port', '0', '--json'], {
  env: { ...process.env, HEARTH_HOME: home },
  stdio: ['ignore', 'pipe', 'ignore'],
});
const proc = (file) => readFileSync(`/proc/${service.pid}/${file}`, 'utf8');
/** Of the thread that answers requests. Unlike time on the clock, it leaves out whatever else the machine does. */
const cpuMilliseconds = () => Number(proc(`task/${service.pid}/schedstat`).split(' ')[0]) / 1e6;

async function logIn({ authUrl, username, password, project }) {
  const domain = { id: 'default' };
  const identity = { methods: ['password'], password: { user: { name: username, domain, password } } };
  const body = JSON.stringify({ auth: { identity, scope: { project: { name: project, domain } } } });
  const answer = await fetch(`${authUrl}/auth/tokens`, { method: 'POST', body });
  const { catalog } = (await answer.json()).token;
  const { url } = catalog.find(({ type }) => type === 'orchestration').endpoints[0];
  const headers = { 'x-auth-token': answer.headers.get('x-subject-token'), connection: 'close' };
  return async (method, path, data) =>
    (await fetch(url + path, { method, headers, body: data && JSON.stringify(data) })).json();
}

let stacks = 0;
async function deploy(send, source) {
  const { 'main.yaml': template, ...others } = filesOf(source);
  const name = `s${stacks++}`;
  const { stack, error } = await send('POST', '/stacks', {
    stack_name: name,
    template,
    files: { ...others, 'main.yaml': template.length < 1000 ? template : '' },
  });
  if (error) return 'refused';
  for (; ; await sleep(200)) {
    const { stack_status } = (await send('GET', `/stacks/${name}/${stack.id}`)).stack;
    if (!stack_status.endsWith('IN_PROGRESS')) return stack_status;
  }
}

async function watch(send, work) {
  let isOver = false;
  const outcome = work().finally(() => {
    isOver = true;
  });
  const waits = [];
  for (; !isOver; await sleep(10)) {
    const [started, cpu] = [performance.now(), cpuMilliseconds()];
    await send('GET', '/template_versions');
    waits.push({ clock: performance.now() - started, cpu: cpuMilliseconds() - cpu });
  }
  return { outcome: await outcome, waits };
}

try {
  const send = await logIn(JSON.parse((await once(service.stdout, 'data'))[0]).login);
  console.log(
    "| The other client sends | Outcome | Median wait, ms | Longest, ms | Longest, in the service's CPU ms |\n|---|---|---|---|---|",
  );
  for (const { name, templates } of WORKLOADS.filter(({ name }) => name.includes(process.argv[2] ?? ''))) {
    const { outcome, waits } = await watch(send, async () => {
      const outcomes = new Set();
      for (const template of templates) outcomes.add(await deploy(send, template));
      await sleep(500);
      return [...outcomes].join(', ');
    });
    const [clock, cpu] = ['clock', 'cpu'].map((key) => waits.map((wait) => wait[key]));
    console.log(
      `| ${name} | ${outcome} | ${[median(clock), Math.max(...clock), Math.max(...cpu)].map(Math.round).join(' | ')} |`,
    );
  }
} finally {
  service.kill();
  await once(service, 'exit');
  rmSync(home, { recursive: true, force: true });
}
