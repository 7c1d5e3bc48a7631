import { createRequire } from 'node:module';
import { delimiter, isAbsolute } from 'node:path';
import { fail, type Span } from '../../document/index.ts';
import type { ResourceType } from '../kit/index.ts';
import { addType, findType } from '../registry.ts';
import { KIT } from './kit.ts';
import type { Plugin } from './public.ts';

const loaded = new Set<string>();

/** The paths of the plug-ins that this thread has loaded, for another thread to load. */
export function loadedPlugins(): string[] {
  return [...loaded];
}

/** Loads the plug-ins that `HEARTH_PLUGINS` lists. */
export function loadPluginsFrom(env: NodeJS.ProcessEnv): void {
  for (const path of env.HEARTH_PLUGINS?.split(delimiter).filter(Boolean) ?? []) {
    // With a relative path, changing into someone else's folder of templates could run their code.
    if (!isAbsolute(path)) fail('bad-plugin', `The path "${path}" in HEARTH_PLUGINS must be absolute.`);
    loadPlugin(path);
  }
}

/** @param path An absolute path from the operator's own settings: the module runs with all of Hearth's rights. */
export function loadPlugin(path: string, span?: Span): void {
  try {
    const require = createRequire(path);
    const file = require.resolve(path);
    if (loaded.has(file)) return;
    for (const type of typesOf(require(file))) {
      if (findType(type.type)) throw new Error(`There is a type ${type.type} already.`);
      addType(type);
    }
    loaded.add(file);
  } catch (error) {
    const [reason] = String(error instanceof Error ? error.message : error).split('\n');
    fail('bad-plugin', `The plug-in ${path} cannot be loaded: ${reason}`, {
      span,
      hint: error instanceof SyntaxError ? `"node ${path}" shows where.` : undefined,
    });
  }
}

function typesOf(module: Plugin | { readonly default?: Plugin }): readonly ResourceType[] {
  const plugin = typeof module === 'function' ? module : module.default;
  if (typeof plugin !== 'function') throw new Error('Its default export must be a function.');
  const types = plugin(KIT) as unknown as readonly ResourceType[];
  if (!Array.isArray(types) || types.some((type) => type?.kind !== 'object'))
    throw new Error('Its function must give a list of what defineResource gives.');
  return types;
}
