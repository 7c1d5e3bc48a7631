import { setTimeout } from 'node:timers/promises';
import { inspect } from 'node:util';
import { takeAction } from '../../server/signing.ts';
import { inputsOf } from '../../support/world.ts';
import type { Stack } from '../generator.ts';
import { GENERATED_OUTPUTS } from '../secret-parts.ts';
import type { Transcript } from './disclosure.ts';
import { startService } from './hearth.ts';
import type { Trial } from './trial.ts';

type Service = Awaited<ReturnType<typeof startService>>;

const STACKS = '/v1/{project}/stacks';
const STACK = `${STACKS}/{stack}/{id}`;

/** The routes that give a member no secret. A reader gets none from any route. */
const MASKED_FOR_MEMBERS = /\/(stacks|events|\{event\}|preview)$/;

const WIDEST_QUERIES = {
  [STACKS]: 'show_nested=true',
  [`${STACKS}/detail`]: 'show_nested=true',
  [`${STACK}/preview`]: 'show_nested=true',
  [`${STACK}/events`]: 'nested_depth=5',
  [`${STACK}/resources`]: 'nested_depth=5&with_detail=true',
};

const CFN_READS = [
  ...['ListStacks', 'DescribeStacks', 'DescribeStackEvents'],
  ...['DescribeStackResource', 'DescribeStackResources', 'ListStackResources'],
];

/** Creates and updates a stack through the service, then reads it by every route that the service describes. */
export async function throughRoutes(trial: Trial, transcript: Transcript, [first, second]: Stack[]) {
  const logged: unknown[] = [];
  const service = await startService(trial.seed, (...line) => logged.push(line));
  const member = new ApiUser('member', service, transcript);
  const reader = new ApiUser('reader', service, transcript);
  try {
    await member.send('POST', `${STACKS}/preview`, {}, { ...bodyOf(first), stack_name: 's' });
    const created = await member.send('POST', STACKS, {}, { ...bodyOf(first), stack_name: 's' });
    const root = { stack: 's', id: created.stack.id };
    await complete(trial, transcript, member, root);

    await member.send('PUT', `${STACK}/preview`, root, bodyOf(second));
    const refusal = await member.send('PUT', STACK, root, bodyOf(second, { surplus: 'plain' }));
    transcript.expectNoMask('an error of the API', refusal.error.message);
    await member.send('PUT', STACK, root, bodyOf(second));
    await complete(trial, transcript, member, root);

    const { events } = await member.send('GET', `${STACK}/events`, root);
    transcript.expectNoMask("the API's events", events.map((event) => event.resource_status_reason).join());
    const place = await somePlace(trial, member, root);
    for (const path of await readRoutesOf(service)) {
      await reader.send('GET', path, path.includes('software_configs') ? { id: place.config } : place);
      if (MASKED_FOR_MEMBERS.test(path)) await member.send('GET', path, place);
    }
    await reader.takeAction(trial.pick(CFN_READS), place);
  } finally {
    await service.close();
  }
  transcript.record("the service's log", inspect(logged, { depth: 8, maxArrayLength: null }));
}

function bodyOf({ template, options }: Stack, moreParameters = {}) {
  const { 'template.yaml': text, ...files } = Object.fromEntries(inputsOf(template, options).files);
  return { template: text, files, parameters: { ...options.parameters, ...moreParameters } };
}

/** Waits for the stack's job, and learns the secrets that it has generated. */
async function complete(trial: Trial, transcript: Transcript, member: ApiUser, root: object) {
  let stack: { stack_status: string; stack_status_reason: string; outputs };
  do {
    await setTimeout(20);
    ({ stack } = await member.send('GET', STACK, root));
  } while (stack.stack_status.endsWith('IN_PROGRESS'));
  if (!stack.stack_status.endsWith('COMPLETE')) trial.violate(stack.stack_status, stack.stack_status_reason);
  for (const { output_key, output_value } of stack.outputs) {
    if (GENERATED_OUTPUTS.includes(output_key) && output_value) transcript.addSecret(output_value);
  }
}

/** A value for each parameter of a path, around one resource at any depth. */
async function somePlace(trial: Trial, member: ApiUser, root: object) {
  const { resources } = await member.send('GET', `${STACK}/resources`, root);
  const { resource_name: resource, links } = trial.pick(resources);
  const [stack, id] = links
    .find(({ rel }) => rel === 'stack')
    .href.split('/')
    .slice(-2);
  const place = { stack, id, resource };
  const { events } = await member.send('GET', `${STACK}/resources/{resource}/events`, place);
  const { outputs } = await member.send('GET', `${STACK}/outputs`, place);
  const idOf = (type: RegExp) =>
    trial.pick(resources.filter(({ resource_type }) => type.test(resource_type)))?.physical_resource_id;
  return {
    ...place,
    event: trial.pick(events)?.id,
    output: trial.pick(outputs)?.output_key,
    config: idOf(/(Config|Mime)$/),
    server: idOf(/Server$/),
  };
}

/** Those below a project, so that a new route is tried as soon as it exists. */
async function readRoutesOf({ url }: Service) {
  const { paths } = await (await fetch(`${url}/openapi.json`)).json();
  const isAboutStacks = (path: string) =>
    /^\/v1\/\{project\}\/(?!resource_types|template_versions)/.test(path);
  return Object.keys(paths).filter((path) => paths[path].get && isAboutStacks(path));
}

class ApiUser {
  readonly #account;
  readonly #token: string;

  constructor(
    private readonly role: 'member' | 'reader',
    private readonly service: Service,
    private readonly transcript: Transcript,
  ) {
    this.#account = { user: role, project: 'ours', roles: [role] };
    this.#token = service.keystone.issue(this.#account);
  }

  /** @param path With `{name}` for each of `values`. */
  async send(method: string, path: string, values: object, body?: object) {
    const filled = path.replace(/\{(\w+)\}/g, (_, name) => ({ project: 'ours', ...values })[name]);
    const query = WIDEST_QUERIES[path] ?? '';
    const response = await fetch(`${this.service.url}${filled}?${query}`, {
      method,
      headers: { 'x-auth-token': this.#token },
      body: body && JSON.stringify(body),
      redirect: 'manual',
    });
    const text = await response.text();
    if (response.status >= 500) throw new Error(`${method} ${path} failed: ${text}`);
    if (this.role === 'reader' || !response.ok || MASKED_FOR_MEMBERS.test(path))
      this.transcript.record(`a ${this.role}'s ${method} ${path} (${response.status})`, text);
    return text && JSON.parse(text);
  }

  async takeAction(Action: string, { stack, resource }) {
    const { cfnUrl, keystone } = this.service;
    const given = { Action, StackName: stack, LogicalResourceId: resource };
    const { status, text } = await takeAction(cfnUrl, keystone.issueKeys(this.#account), given);
    this.transcript.record(`a ${this.role}'s ${Action} (${status})`, text);
  }
}
