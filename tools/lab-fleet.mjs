// Stands in for `hearth serve` in lab-suite.sh: two API processes behind a balancer, and three workers.
// Usage: HEARTH_DATABASE=URL node tools/lab-fleet.mjs HEARTH CONFIG
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { connect, createServer } from 'node:net';
import { pipeline } from 'node:stream';

const [hearth, config] = process.argv.slice(2);

async function start(...args) {
  const child = spawn(process.execPath, [hearth, ...args, '--json', '--config', config], {
    stdio: ['ignore', 'pipe', 'inherit'],
  });
  process.on('exit', () => child.kill());
  child.on('exit', () => process.exit(1));
  return JSON.parse(await once(child.stdout, 'data'));
}

/** Gives each connection to the next of `urls`. */
function balance(port, urls) {
  let turn = 0;
  const server = createServer((client) => {
    const api = connect(new URL(urls[turn++ % urls.length]).port, '127.0.0.1');
    pipeline(client, api, client, () => {});
  });
  return once(server.listen(port, '127.0.0.1'), 'listening');
}

process.on('SIGTERM', () => process.exit());
const apis = await Promise.all([1, 2].map(() => start('serve', '--no-worker', '--port=0', '--cfn-port=0')));
await Promise.all([1, 2, 3].map(() => start('worker')));
await balance(
  8004,
  apis.map(({ url }) => url),
);
await balance(
  8000,
  apis.map(({ cfnUrl }) => cfnUrl),
);
console.log('ready');
