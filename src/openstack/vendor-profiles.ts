import { spawnSync } from 'node:child_process';
import { existsSync, readFileSync, statSync } from 'node:fs';
import { delimiter, join, parse } from 'node:path';
import { type Node, parseDocument, Source } from '../document/index.ts';

const TIMEOUT_MILLISECONDS = 30_000;

/** The SDK also resolves a profile that is, or names, a URL. A nested one is followed as its loader does. */
const PRINT_PROFILE = `
import json, sys
from openstack.config.vendors import get_profile
profile = get_profile(sys.argv[1]) or {}
print(json.dumps(get_profile(profile["profile"]) if "profile" in profile else profile))
`;

/** A vendor's profile, as the installed openstacksdk has it. `undefined` if there is no SDK to ask. */
export function sdkProfile(name: string, env: NodeJS.ProcessEnv): Node | undefined {
  const { status, stdout } = spawnSync(clientsPython(env), ['-c', PRINT_PROFILE, name], {
    env,
    // Python imports from its working folder, which may be somebody else's checkout.
    cwd: parse(process.execPath).root,
    encoding: 'utf8',
    timeout: TIMEOUT_MILLISECONDS,
  });
  return status === 0 ? parseDocument(new Source(`the profile "${name}"`, stdout)) : undefined;
}

/** The Python that runs the `openstack` command, which pipx and virtual environments keep apart from the system's. */
function clientsPython(env: NodeJS.ProcessEnv): string {
  const client = (env.PATH ?? '')
    .split(delimiter)
    .filter((folder) => parse(folder).root)
    .map((folder) => join(folder, 'openstack'))
    .find((path) => existsSync(path) && statSync(path).isFile());
  const interpreter = client && /^#! ?(\S*python[\d.]*)\s/.exec(readFileSync(client, 'latin1'))?.[1];
  return interpreter || (process.platform === 'win32' ? 'python' : 'python3');
}
