import { Diagnostics, Failure } from './diagnostic.ts';
import { parseJson } from './json.ts';
import type { Node } from './node.ts';
import type { Source } from './source.ts';
import { parseYaml, type YamlOptions } from './yaml/parse.ts';

/** A template or environment: JSON if it is valid JSON, else YAML. They differ on `1e3`, for one. */
export function parseDocument(source: Source, options: YamlOptions = {}): Node {
  if (/^\s*[{[]/.test(source.text)) {
    const warnings = new Diagnostics();
    try {
      const node = parseJson(source, warnings);
      for (const warning of warnings.all) options.warnings?.add(warning);
      return node;
    } catch (error) {
      if (!(error instanceof Failure)) throw error;
    }
  }
  return parseYaml(source, options);
}
