import { logOut, readCloudSettings, TokenCache } from '../../openstack/index.ts';
import type { CloudFlags } from '../flags.ts';
import { stderr } from '../output/terminal.ts';

export async function logout(flags: CloudFlags): Promise<void> {
  const settings = readCloudSettings({ cloud: flags.osCloud, env: process.env });
  const wasKept = await logOut(settings, { tokenCache: new TokenCache(process.env) });
  stderr.line(wasKept ? 'The token is revoked and deleted.' : 'No token is kept for this login.');
}
