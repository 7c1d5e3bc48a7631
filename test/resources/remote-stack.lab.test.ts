import { randomUUID } from 'node:crypto';
import { expect, it, onTestFinished } from 'vitest';
import { connect, openConnector, readCloudSettings } from '../../src/openstack/index.ts';
import { resumeStack, suspendStack } from '../support/requests.ts';
import { createWorld, errorsOf } from '../support/world.ts';

const settings = (cloud = undefined) => readCloudSettings({ cloud, env: process.env });

/** The id of a Barbican secret with the login of the user `alt`, if the cloud has Barbican. */
async function storeLogin() {
  const own = settings();
  const token = await (await openConnector(own)).logIn(own.credentials);
  const endpoint = token.catalog.find(({ type }) => type === 'key-manager')?.endpoints[0].url;
  if (!endpoint) return undefined;
  const auth = { auth_url: own.authUrl, username: 'alt', password: 'secret', project_name: 'alt' };
  const headers = { 'x-auth-token': token.id, 'content-type': 'application/json' };
  const body = JSON.stringify({
    payload: JSON.stringify({ auth_type: 'password', auth }),
    payload_content_type: 'text/plain',
  });
  const { secret_ref } = await (
    await fetch(`${endpoint}/v1/secrets`, { method: 'POST', headers, body })
  ).json();
  onTestFinished(() => fetch(secret_ref, { method: 'DELETE', headers }));
  return secret_ref.split('/').at(-1);
}

const INNER = JSON.stringify({
  heat_template_version: '2021-04-16',
  parameters: { word: { type: 'string' } },
  resources: {
    probe: {
      type: 'OS::Heat::TestResource',
      properties: {
        value: { get_param: 'word' },
        fail: { if: [{ equals: [{ get_param: 'word' }, 'bad'] }, true, false] },
      },
    },
  },
  outputs: {
    word: { value: { get_attr: ['probe', 'output'] } },
    project: { value: { get_param: 'OS::project_id' } },
  },
});

it('runs a stack under the login in a secret', async ({ skip }) => {
  const credential_secret_id = await storeLogin();
  if (!credential_secret_id) skip();
  const [world, other] = [await createWorld(), await connect(settings('lab-alt'))];
  const name = `remote-${randomUUID().slice(0, 8)}`;
  const up = (word) =>
    world.up(name, {
      resources: {
        far: {
          type: 'OS::Heat::Stack',
          properties: { context: { credential_secret_id }, template: INNER, parameters: { word } },
        },
      },
      outputs: { id: { value: { get_resource: 'far' } }, said: { value: { get_attr: ['far', 'outputs'] } } },
    });
  const theirs = async () => {
    const all = await (await other.remotes.orchestration()).list(['stacks'], 'stacks');
    return all
      .filter(({ stack_name }) => stack_name.startsWith(name))
      .map(({ id, stack_status }) => [id, stack_status]);
  };

  const { id, said } = (await up('one')).outputs;
  expect(said).toEqual({ word: 'one', project: other.identity.projectId });
  expect((await errorsOf(up('bad')))[0].message).toContain('UPDATE_FAILED');
  expect((await up('two')).outputs.said.word).toBe('two');
  await world.command((session) => suspendStack(session, name, {}));
  expect(await theirs()).toEqual([[id, 'SUSPEND_COMPLETE']]);
  await world.command((session) => resumeStack(session, name, {}));
  expect(await theirs()).toEqual([[id, 'RESUME_COMPLETE']]);
  await world.down(name);
  // Heat goes on listing a deleted stack for a moment.
  await expect.poll(theirs, { timeout: 10_000 }).toEqual([]);
});
