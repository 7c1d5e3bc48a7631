import { once } from 'node:events';
import { readCloudSettings } from '../../openstack/index.ts';
import { DEFAULT_CONFIG, type ServiceConfig, startServer } from '../../server/index.ts';
import { homeFolder } from '../../stacks/index.ts';
import { openStorage } from '../../store/index.ts';
import type { ServeFlags } from '../definitions/serve.ts';
import { stderr } from '../output/terminal.ts';

export async function serve(flags: ServeFlags): Promise<void> {
  const { credentials, ...cloud } = readCloudSettings({ env: process.env });
  const trustee = credentials.method === 'password' ? credentials : undefined;
  const config: ServiceConfig = { ...DEFAULT_CONFIG, ...flags, cloud, trustee };
  const storage = await openStorage(homeFolder(process.env));
  const server = await startServer({ config, storage, log: console });
  stderr.line(`Serving Heat's API at ${server.url}.`);
  await Promise.race([once(process, 'SIGINT'), once(process, 'SIGTERM')]);
  await server.close();
  await storage.database.destroy();
}
