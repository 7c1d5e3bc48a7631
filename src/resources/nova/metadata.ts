import { type Dict, keyText, toJson } from '../../document/index.ts';

export type Metadata = Readonly<Record<string, string>>;

/** Nova and Cinder keep only strings, so any other value goes as JSON. */
export function toMetadata(given: Dict): Metadata {
  return Object.fromEntries(
    [...given].map(([key, value]) => [keyText(key), typeof value === 'string' ? value : toJson(value)]),
  );
}
