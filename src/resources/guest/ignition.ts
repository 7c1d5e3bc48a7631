import { DATA_FOLDERS } from './scripts.ts';

interface Ignition {
  readonly ignition: { readonly version?: unknown };
  readonly storage?: { readonly files?: readonly unknown[] };
}

const METADATA_PATHS = [
  '/var/lib/os-collect-config/local-data',
  ...DATA_FOLDERS.map((folder) => `${folder}/cfn-init-data`),
];

/**
 * Adds the metadata to an Ignition config's files, since Ignition reads no MIME. Returns `undefined` if
 * `text` is not an Ignition config.
 */
export function addToIgnition(text: string, metadata: string): string | undefined {
  const config = parseIgnition(text);
  if (!config) return undefined;
  const added = METADATA_PATHS.map((path) => ({
    // Version 2 needs this key, and version 3 refuses it.
    filesystem: String(config.ignition.version).startsWith('2.') ? 'root' : undefined,
    path,
    mode: 0o600,
    contents: { source: `data:,${encodeURIComponent(metadata)}` },
  }));
  const files = [config.storage?.files ?? [], added].flat();
  return JSON.stringify({ ...config, storage: { ...config.storage, files } });
}

function parseIgnition(text: string): Ignition | undefined {
  try {
    const config = JSON.parse(text);
    return config?.ignition ? config : undefined;
  } catch {
    return undefined;
  }
}
