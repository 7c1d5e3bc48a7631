import { compareKeys, type Dict, fail, isDict, toFlowYaml, yamlWriter } from '../../document/index.ts';
import type { Settings } from '../settings.ts';
import { JsonWriter } from './json.ts';

const YAML_STYLE = { sortKeys: true, libyaml: true };

/** The text that reclass prints for a value, in pieces no larger than a node. */
export function printerFor({ output, pretty_print: isPretty }: Settings): (value: Dict) => Iterable<string> {
  if (!['json', 'yaml', 'exact-json'].includes(output)) {
    fail('unsupported-output', `There is no output format "${output}".`, {
      hint: 'Use "yaml", "json" or "exact-json".',
    });
  }
  return function* (value) {
    if (output !== 'yaml') yield* new JsonWriter(isPretty, output === 'exact-json').pieces(value);
    else if (isPretty && value.size > 0) yield* blockYaml(value);
    else yield `${toFlowYaml(value, YAML_STYLE)}\n`;
    yield '\n';
  };
}

function* blockYaml(value: Dict): Generator<string> {
  const write = yamlWriter(YAML_STYLE);
  for (const [key, section] of sorted(value)) {
    if (key !== 'nodes' || !isDict(section) || section.size === 0) {
      yield write(new Map([[key, section]]));
      continue;
    }
    const heading = 'nodes:\n';
    yield heading;
    // Each is written under the heading, because how lines fold depends on their indentation.
    for (const node of sorted(section)) {
      yield write(new Map([[key, new Map([node])]])).slice(heading.length);
    }
  }
}

function sorted(value: Dict): Dict {
  return new Map([...value].sort(([left], [right]) => compareKeys(left, right)));
}
