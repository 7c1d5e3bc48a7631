import { displayName, fail } from '../../document/index.ts';
import type { RemoteFiles } from '../../template/index.ts';
import type { ParameterFlags } from '../flags.ts';
import { oneLine, stderr } from '../output/terminal.ts';

/** The remote files that the flags and `HEARTH_ALLOW_HOSTS` give access to. Most stacks have none, so it loads late. */
export function remoteFilesFor({ allowHost = [] }: ParameterFlags): RemoteFiles {
  const { env } = process;
  const allowedHosts = [...allowHost, ...(env.HEARTH_ALLOW_HOSTS?.match(/[^,\s]+/g) ?? [])].map(hostIn);
  const onPin = (url: string, lockPath: string): void =>
    stderr.line(oneLine(`Fetched ${url}, and pinned it in ${displayName(lockPath)}.`));
  let files: RemoteFiles | undefined;
  return {
    async read(...request) {
      files ??= new (await import('../../remote-files/index.ts')).PinnedFiles({ allowedHosts, env, onPin });
      return files.read(...request);
    },
  };
}

function hostIn(text: string): string {
  const address = text.includes('://') ? text : `https://${text}`;
  const url = URL.canParse(address) ? new URL(address) : undefined;
  if (url?.pathname === '/' && !url.host.includes('*')) return url.host;
  return fail('bad-host', `"${text}" is not a host to allow.`, {
    hint: 'Give a name with no path or wildcard, such as templates.example.org or 10.0.0.5:8080.',
  });
}
