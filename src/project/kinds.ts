import { basename } from 'node:path';
import { ENVIRONMENT_SECTIONS, VERSION_KEYS } from '../template/index.ts';

export type HeatKind = 'template' | 'environment' | 'project';

export const PROJECT_FILE = 'hearth.yaml';

const VERSION = `["']?(?:${VERSION_KEYS.join('|')})["']?\\s*:`;
const VERSION_IN_YAML = new RegExp(`^\\ufeff?${VERSION}`, 'm');
const VERSION_IN_JSON = new RegExp(`[{,]\\s*${VERSION}`);
const TOP_KEY = /^\ufeff?["']?([\w-]+)["']?\s*:/gm;

/** What a file is by its name and its text. Most YAML files are none of these. */
export function kindByContent(path: string, text: string): HeatKind | undefined {
  if (basename(path) === PROJECT_FILE) return 'project';
  if ((/^\s*\{/.test(text) ? VERSION_IN_JSON : VERSION_IN_YAML).test(text)) return 'template';
  const keys = Array.from(text.matchAll(TOP_KEY), ([, key]) => key);
  const sections = keys.filter((key) => ENVIRONMENT_SECTIONS.some((section) => section === key));
  // Many other formats have "parameters" among their sections.
  const isEnvironment =
    sections.some((key) => key !== 'parameters') || (keys.length === 1 && sections.length === 1);
  return isEnvironment ? 'environment' : undefined;
}
