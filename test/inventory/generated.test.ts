import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, it } from 'vitest';
import { child, dict, toJson, toValue } from '../../src/document/index.ts';
import { openInventory } from '../../src/inventory/index.ts';
import { readExactly } from './recorded.ts';
import { modelWith } from './support.ts';

// tools/oracles/reclass_models.py writes more of these.
const cases = process.env.RECLASS_MODELS ?? join(import.meta.dirname, 'cases/generated/kapitan.jsonl');
const lines = readFileSync(cases, 'utf8').trimEnd().split('\n');

it.each(lines.map((line) => [JSON.parse(line).seed, line]))('the generated model %s', (_, line) => {
  const { files, config, nodes } = JSON.parse(line);
  const root = modelWith({ 'reclass-config.yml': JSON.stringify(config), ...files });
  const inventory = openInventory({ inventory_base_uri: root });
  expect(inventory.nodeNames).toEqual(Object.keys(nodes));

  for (const name of inventory.nodeNames) {
    const node = inventory.attempt(name);
    const recorded = toValue(child(child(readExactly(line), 'nodes'), name));
    if ('problems' in node) expect(recorded, node.problems[0].message).toBeTypeOf('string');
    else if (config.dialect === 'reclass' && typeof recorded === 'string') {
      // Hearth loads the class that is meant where reclass 1.7 cannot work out its name.
      expect(['ClassNotFound', 'ClassNameResolveError']).toContain(recorded);
      expect(node.classes).toContain('env.${env}');
    } else {
      const { classes, applications, parameters, environment } = node;
      // As text, so that the order of keys counts.
      expect(toJson(dict({ classes, applications, parameters, environment }))).toBe(toJson(recorded));
    }
  }
});
