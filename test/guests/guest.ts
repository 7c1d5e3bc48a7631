import { createHmac } from 'node:crypto';
import { expect, onTestFinished } from 'vitest';
import { systemClock } from '../../src/openstack/index.ts';
import { readMetadata } from '../../src/operations/index.ts';
import { mimePartsOf } from '../../src/resources/index.ts';
import { listenForGuests } from '../../src/server/guests/listener.ts';
import { resource, startStack } from '../stacks/stack.ts';

export const attr = (...path) => ({ get_attr: path });
export const heat = (type, properties = {}, rest = {}) => resource(`Heat::${type}`, properties, rest);
export const aws = (type, properties = {}, rest = {}) => ({ type: `AWS::${type}`, properties, ...rest });

/** Options for `up`, from each output's expression. */
export const outputs = (values) => ({
  sections: { outputs: Object.fromEntries(Object.entries(values).map(([name, value]) => [name, { value }])) },
});

/** A stack whose guests the test plays. They have only Swift, in simulated time. */
export async function guestStack(options = {}) {
  const stack = await startStack(options);
  const { world } = stack;
  /** Each server's user data, by the server's name. */
  const booted = new Map();
  world.fault = ({ method, url, body }) => {
    const server = method === 'POST' && url.endsWith('/servers') && JSON.parse(body).server;
    if (server) booted.set(server.name, Buffer.from(server.user_data ?? '', 'base64').toString());
    return undefined;
  };

  /** A request with no Keystone token. */
  async function send(method, url, body = undefined, headers = {}) {
    const text = typeof body === 'object' ? JSON.stringify(body) : body;
    if (!url.includes('temp_url_sig')) return call(method, url, text, headers);
    const response = await world.transport({ method, url, headers, body: text });
    return { status: response.status, text: response.body, headers: response.headers };
  }

  async function until(probe) {
    for (let attempt = 0; attempt < 1200; attempt++) {
      const answer = await probe();
      if (answer) return answer;
      await world.clock.sleep(100);
    }
    throw new Error(`It never came about: ${probe}`);
  }

  /** The metadata, as an agent with these settings fetches it. */
  async function collect({ cfn, request }) {
    const { status, text } = await send('GET', cfn ? describeUrl(cfn) : request.metadata_url);
    if (status === 404 && request) return { deployments: [] };
    expect(status, text).toBe(200);
    return JSON.parse(cfn ? metadataIn(text) : text);
  }

  const userData = (name) => until(() => booted.get(name));

  return {
    ...stack,
    send,
    until,
    collect,
    userData,
    metadata: async (address, showSecrets = true) =>
      readMetadata(await world.session(), stack.name, address, showSecrets),
    /** An output, once the run under way has given it a value. */
    output: (name) => until(async () => (await world.outputs(stack.name).catch(() => ({})))[name]),
    settingsOf: async (name) =>
      JSON.parse(filesIn(await userData(name))['cfn-init-data'])['os-collect-config'],

    /** As heat-config does, it takes each config once. */
    agent(settings) {
      const seen = new Set();
      return async function next() {
        const config = await until(async () =>
          (await collect(settings)).deployments.find(({ id }) => !seen.has(id)),
        );
        seen.add(config.id);
        const values = inputsOf(config);
        const answer = (body = {}) => send(values.deploy_signal_verb, values.deploy_signal_id, body);
        return { ...config, values, answer };
      };
    },
  };
}

/** As `guestStack`, with a listener, and so in real time. */
export async function listeningStack(options = {}) {
  let listener = null;
  // It is closed after the stack has been deleted.
  onTestFinished(() => listener?.close());
  const stack = await guestStack({ clock: systemClock, sandbox: { pace: 0 }, ...options });
  listener = await listenForGuests([await stack.world.session()], { host: '127.0.0.1', port: 0 });
  stack.world.guests = listener.guests;
  return { ...stack, url: listener.url };
}

export async function call(method, url, text = undefined, headers = {}) {
  // A buffer has no content type, and neither has what cfn-signal sends.
  const body = text === undefined ? undefined : Buffer.from(text);
  const response = await fetch(url, { method, headers: { connection: 'close', ...headers }, body });
  return {
    status: response.status,
    text: await response.text(),
    headers: Object.fromEntries(response.headers),
  };
}

export function inputsOf(config) {
  return Object.fromEntries(config.inputs.map(({ name, value }) => [name, value]));
}

/** The named parts of a MIME message. */
export function filesIn(message) {
  const entries = mimePartsOf(message).map((part) => {
    const [head, ...rest] = part.split('\n\n');
    const body = rest.join('\n\n');
    return [
      /filename="(.*)"/.exec(head)?.[1],
      head.includes('base64') ? Buffer.from(body, 'base64').toString() : body,
    ];
  });
  return Object.fromEntries(entries);
}

/** The request of os-collect-config's `cfn` collector. */
export function describeUrl({ metadata_url, access_key_id, secret_access_key, stack_name, path }, more = {}) {
  const url = new URL(metadata_url);
  const query = new URLSearchParams({
    Action: 'DescribeStackResource',
    AWSAccessKeyId: access_key_id,
    LogicalResourceId: path.split('.')[0],
    SignatureMethod: 'HmacSHA256',
    SignatureVersion: '2',
    StackName: stack_name,
    ...more,
  });
  query.sort();
  const signed = ['GET', url.host, url.pathname, query].join('\n');
  query.set('Signature', createHmac('sha256', secret_access_key).update(signed).digest('base64'));
  return `${url}?${query}`;
}

export function metadataIn(xml) {
  const entities = { lt: '<', gt: '>', amp: '&', quot: '"', apos: "'" };
  return /<Metadata>(.*)<\/Metadata>/s.exec(xml)[1].replace(/&(\w+);/g, (_, name) => entities[name]);
}
