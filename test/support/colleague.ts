import { randomUUID } from 'node:crypto';
import { onTestFinished } from 'vitest';
import { connect, passwordSettings, readCloudSettings } from '../../src/openstack/index.ts';

/** The login of a second member of the project. On the lab it is a new user, so call this inside the test. */
export async function colleagueOf({ sandbox, cloud }) {
  if (sandbox) return passwordSettings(sandbox.colleague);
  const { keystone } = await connect(readCloudSettings({ cloud: 'lab-admin', env: process.env }));
  const { authUrl, projectId, projectName } = cloud.identity;
  const [username, password] = [`test-${randomUUID().slice(0, 8)}`, randomUUID()];
  const { user } = await keystone.post(['users'], { user: { name: username, password } });
  onTestFinished(() => keystone.delete(['users', user.id]));
  const [role] = await keystone.list(['roles'], 'roles', { query: { name: 'member' } });
  await keystone.put(['projects', projectId, 'users', user.id, 'roles', role.id], undefined);
  return passwordSettings({ authUrl, username, password, project: projectName });
}
