import { existsSync, realpathSync } from 'node:fs';
import { homedir } from 'node:os';
import { dirname, join, resolve } from 'node:path';
import { isDeepStrictEqual } from 'node:util';
import { Diagnostics, displayName, readSource } from '../../document/index.ts';
import { dialectOf, settingsIn } from '../dialects.ts';
import { expandHome } from '../model/storage.ts';
import type { Settings } from '../settings.ts';
import { findKapitanProject, type Locator } from './kapitan.ts';
import { type Configuration, readConfiguration } from './read.ts';

const CONFIG_FILE = 'reclass-config.yml';

export interface Search {
  /** Where the program differs from `DEFAULT_SETTINGS`. */
  readonly defaults?: Partial<Settings> | undefined;
  readonly locate?: Locator;
}

const onDisk: Locator = (path) => (existsSync(path) ? path : undefined);

/**
 * The settings of the model that a command is about. Every command comes here, so they all agree on a model.
 * @param given From the command line, which beats the configuration file.
 */
export function findSettings(given: Partial<Settings>, warnings: Diagnostics, search: Search = {}): Settings {
  const { defaults, locate = onDisk } = search;
  const named = given.inventory_base_uri ?? modelOf(given.configFile, locate);
  const kapitan = findKapitanProject(absolute(named ?? '.'), locate);
  // Kapitan reads no other file than its inventory's own.
  const usual = kapitan || given.configFile ? undefined : usualConfigFile(locate);
  const base = kapitan?.inventory_base_uri ?? named ?? readFile(usual, locate).settings.inventory_base_uri;
  const own = base === undefined ? undefined : configFileIn(base, locate);
  const configFile = given.configFile ?? own ?? usual;
  const configuration = readFile(configFile, locate, warnings);

  const chosen = { ...defaults, ...kapitan, ...configuration.settings, ...given };
  const settings = settingsIn(chosen.dialect ?? 'reclass', {
    ...chosen,
    ...(base !== undefined && { inventory_base_uri: base }),
    configFile,
  });
  warnOfIgnored(configuration, settings, warnings);
  return settings;
}

/** Warns where reclass itself would have obeyed another file than the model's own. */
export function warnOfUnreadFile({ configFile, dialect }: Settings, warnings: Diagnostics): void {
  const usual = dialect === 'reclass' ? usualConfigFile(onDisk) : undefined;
  if (usual === undefined || configFile === undefined || realpathSync(usual) === realpathSync(configFile))
    return;
  const names = Object.keys(new Diagnostics().attempt(() => readFile(usual, onDisk).settings) ?? {});
  if (names.every((name) => name === 'inventory_base_uri')) return;
  const message = `The model has its own ${displayName(configFile)}, so ${displayName(usual)} is not read.`;
  warnings.warn('unread-configuration', message, {
    hint: "Move its settings to the model's file, or choose one file with --config.",
  });
}

/** The folder that a configuration file names or, failing that, the model that it lies in. */
function modelOf(configFile: string | undefined, locate: Locator): string | undefined {
  if (configFile === undefined) return undefined;
  const { inventory_base_uri: base, classes_uri: classes = 'classes' } = readFile(
    configFile,
    locate,
  ).settings;
  const folder = dirname(resolve(configFile));
  return base ?? (locate(resolve(folder, classes)) && folder);
}

function readFile(path: string | undefined, locate: Locator, warnings = new Diagnostics()): Configuration {
  if (path === undefined) return { settings: {}, spans: new Map() };
  return readConfiguration(readSource(locate(resolve(path)) ?? path, path), warnings);
}

function usualConfigFile(locate: Locator): string | undefined {
  return ['.', homedir(), '/etc/reclass'].map((folder) => configFileIn(folder, locate)).find(Boolean);
}

function configFileIn(folder: string, locate: Locator): string | undefined {
  const path = join(absolute(folder), CONFIG_FILE);
  return locate(path) && path;
}

function warnOfIgnored({ settings, spans }: Configuration, inForce: Settings, warnings: Diagnostics): void {
  for (const name of dialectOf(inForce).ignoredSettings) {
    if (settings[name] === undefined || isDeepStrictEqual(settings[name], inForce[name])) continue;
    const message = `The setting "${name}" does nothing in the dialect "${inForce.dialect}".`;
    warnings.warn('unknown-setting', message, {
      span: spans.get(name),
      hint: 'Remove it, or set "dialect" to the implementation that the model is written for.',
    });
  }
}

function absolute(folder: string): string {
  return resolve(expandHome(folder));
}
