import { existsSync } from 'node:fs';
import { mkdir, readdir, readFile, rm } from 'node:fs/promises';
import { join } from 'node:path';
import writeFileAtomic from 'write-file-atomic';
import { fail, resemblesUrl } from '../../document/index.ts';
import { type Cloud, type Swift, unlessMissing } from '../../openstack/index.ts';

const SWIFT_SCHEME = 'swift:';

/** Where one stack's backups are kept. */
export interface BackupPlace {
  label(file: string): string;
  files(): Promise<string[]>;
  read(file: string): Promise<string>;
  write(file: string, text: string): Promise<void>;
  remove(file: string): Promise<void>;
}

export function isInSwift(setting: string): boolean {
  return setting.startsWith(SWIFT_SCHEME);
}

/** @param setting A folder, or `swift:CONTAINER`. */
export function backupPlace(setting: string, { swift, identity }: Cloud, stackName: string): BackupPlace {
  const project = [identity.projectId, identity.region].filter(Boolean).join('.');
  const names = [encodeURIComponent(project), stackName];
  const container = isInSwift(setting) ? setting.slice(SWIFT_SCHEME.length) : undefined;
  if (container === undefined ? resemblesUrl(setting) : !/^[^/]+$/.test(container))
    fail(
      'bad-backup-place',
      'The place for backups must be a folder, or "swift:" and the name of a container.',
    );
  return container === undefined
    ? inFolder(join(setting, ...names))
    : inSwift(swift, container, `${names.join('/')}/`);
}

function inFolder(folder: string): BackupPlace {
  const refuseRead = ({ message }: Error): never =>
    fail('unreadable-file', `Cannot read the backups: ${message}.`);
  return {
    label: (file) => join(folder, file),
    files: async () => (existsSync(folder) ? readdir(folder).catch(refuseRead) : []),
    read: (file) => readFile(join(folder, file), 'utf8').catch(refuseRead),
    async write(file, text) {
      await mkdir(folder, { recursive: true, mode: 0o700 });
      await writeFileAtomic(join(folder, file), text, { mode: 0o600 });
    },
    remove: (file) => rm(join(folder, file), { force: true }),
  };
}

/** Every backup is a new object, so Swift never has to choose between two writes. */
function inSwift(swift: Swift, container: string, prefix: string): BackupPlace {
  return {
    label: (file) => `${SWIFT_SCHEME}${container}/${prefix}${file}`,
    async files() {
      const names = (await unlessMissing(swift.names([container], prefix))) ?? [];
      return names.map((name) => name.slice(prefix.length));
    },
    read: async (file) => (await swift.send('GET', [container, prefix + file])).data,
    async write(file, body) {
      const put = (): Promise<unknown> => swift.send('PUT', [container, prefix + file], { body });
      if (await unlessMissing(put())) return;
      await swift.send('PUT', [container]);
      await put();
    },
    async remove(file) {
      await unlessMissing(swift.send('DELETE', [container, prefix + file]));
    },
  };
}
