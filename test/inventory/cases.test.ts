import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, it } from 'vitest';
import { expectAsRecorded } from './recorded.ts';
import { hearth, modelWith } from './support.ts';

const folder = join(import.meta.dirname, 'cases');

/** Where reclass crashes, gives up or prints its own insides, these are the parameters that we give. */
const BETTER: Record<string, object> = {
  'classes/reference-defined-twice-earlier': { v: 'prd' },
  'classes/reference-to-reference': { v: 'dev' },
  'classes/reference-from-unfinished-sibling-branch': { v: 'dev' },
  'errors/empty-key': { '': 1 },
  'queries/address-literal': { v: ['w1'] },
  'queries/ignore-failed-render-setting': { v: { d1: '10.0.0.3', w1: '10.0.0.1', w2: '10.0.0.2' } },
  'queries/inside-text': { v: "hosts: ['d1']" },
  'references/through-a-reference-defined-later': { v: 1 },
  'stringify/list-with-reference-defined-later': { s: '<[1]>' },
  'yaml/date-breaks-json': { k0: '2017-10-10' },
};

describe.each(readdirSync(folder).filter((name) => name.endsWith('.jsonl')))('reclass 1.7.0: %s', (name) => {
  const lines = readFileSync(join(folder, name), 'utf8').trimEnd().split('\n');

  it.each(lines.map((line) => [JSON.parse(line).id, line]))('%s', async (id, line) => {
    const { files, config, command, bug } = JSON.parse(line);
    const [program, ...args] = command;
    const root = modelWith({ 'reclass-config.yml': JSON.stringify(config), ...files });
    const run = await hearth(root, program, '--inventory-base-uri', root, ...args);

    if (!BETTER[id]) return expectAsRecorded(run, root, line);
    expect(bug).toBeDefined();
    expect(run.json().parameters).toMatchObject(BETTER[id]);
  });
});
