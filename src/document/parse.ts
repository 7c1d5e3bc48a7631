import { Diagnostics, Failure } from './diagnostic.ts';
import { parseJson } from './json.ts';
import type { Entry, Node } from './node.ts';
import type { Source, Span } from './source.ts';
import type { Scalar } from './value.ts';
import { parseYaml, type YamlOptions } from './yaml/parse.ts';

/**
 * Parses a template or environment as JSON if it is valid JSON, else as YAML. The two differ on values like
 * `1e3`.
 */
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

/** The keys of the maps that lead down to a place in a document. */
export function keysTo({ source, start }: Span): string[] {
  const keys: string[] = [];
  let node: Node | undefined = new Diagnostics().attempt(() => parseDocument(source));
  while (node?.kind === 'map') {
    const found: [Scalar, Entry] | undefined = [...node.entries].findLast(
      ([, { keySpan }]) => keySpan.start <= start,
    );
    if (found) keys.push(String(found[0]));
    node = found?.[1].value;
  }
  return keys;
}
