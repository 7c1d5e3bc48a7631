import { setTimeout } from 'node:timers/promises';
import { onTestFinished } from 'vitest';
import { tokenFor } from './lab-service.ts';
import { Client } from './support.ts';

/**
 * Plays the agent of each of the project's servers, knowing only the server's user data: it logs in as the
 * guest's user, polls for deployments, and reports each as done. It runs none of their scripts.
 */
export function playNodes(project, orchestrationUrl: () => string) {
  const agents = new Map<string, () => Promise<void>>();
  /** Each signal that was accepted, as `SERVER DEPLOYMENT`. */
  const signals: string[] = [];
  let lastFailure: unknown;
  let isPlaying = true;

  async function boot(server) {
    const settings = await agentSettings(project.admin, server.id);
    const token = await tokenFor({
      OS_AUTH_URL: settings.auth_url,
      OS_USER_ID: settings.user_id,
      OS_PASSWORD: settings.password,
      OS_PROJECT_ID: settings.project_id,
    });
    const client = new Client(() => `${orchestrationUrl()}/v1/${settings.project_id}`, token);
    const done = new Set();
    return async () => {
      const path = `/stacks/${settings.stack_id}/resources/${settings.resource_name}/metadata`;
      const { deployments = [] } = (await client.get(path)).metadata;
      for (const { id, inputs } of deployments.filter(({ id }) => !done.has(id))) {
        const values = Object.fromEntries(inputs.map(({ name, value }) => [name, value]));
        await signal(values, orchestrationUrl());
        done.add(id);
        signals.push(`${server.name} ${values.deploy_resource_name}`);
      }
    };
  }

  async function playOnce(server) {
    if (!agents.has(server.id)) agents.set(server.id, await boot(server));
    await agents.get(server.id)();
  }

  // As a real agent does, each tries again after any failure.
  const noteFailure = (error) => {
    lastFailure = error;
  };
  const playing = (async () => {
    while (isPlaying) {
      const servers = await project.cloud.compute.list(['servers'], 'servers').catch(noteFailure);
      for (const server of servers ?? []) await playOnce(server).catch(noteFailure);
      await setTimeout(4000);
    }
  })();
  onTestFinished(async ({ task }) => {
    isPlaying = false;
    await playing;
    if (task.result.state === 'fail') console.error('The last failure of a node:', lastFailure);
  }, 120_000);
  return { signals };
}

/** Magnum's user data is Ignition's JSON, to which the orchestration server adds the agent's settings as a file. */
async function agentSettings(admin, serverId) {
  const { server } = await admin.compute.get(['servers', serverId], { microversion: '2.3' });
  const ignition = JSON.parse(Buffer.from(server['OS-EXT-SRV-ATTR:user_data'], 'base64').toString());
  const file = ignition.storage.files.find(({ path }) => path === '/var/lib/heat-cfntools/cfn-init-data');
  const { source } = file.contents;
  return JSON.parse(decodeURIComponent(source.slice('data:,'.length)))['os-collect-config'].heat;
}

async function signal(inputs, orchestrationUrl) {
  const token = await tokenFor({
    OS_AUTH_URL: inputs.deploy_auth_url,
    OS_USER_ID: inputs.deploy_user_id,
    OS_PASSWORD: inputs.deploy_password,
    OS_PROJECT_ID: inputs.deploy_project_id,
  });
  const client = new Client(() => `${orchestrationUrl}/v1/${inputs.deploy_project_id}`, token);
  const path = `/stacks/${inputs.deploy_stack_id}/resources/${inputs.deploy_resource_name}/signal`;
  const { status, text } = await client.send('POST', path, { deploy_stdout: 'done', deploy_status_code: 0 });
  if (status !== 200) throw new Error(`A signal got ${status}: ${text}`);
}
