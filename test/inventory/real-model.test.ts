import { execFileSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { gunzipSync } from 'node:zlib';
import { it } from 'vitest';
import { hasCorpus } from '../support/corpus.ts';
import { describeWithCorpus } from '../support/corpus-tests.ts';
import { expectAsRecorded } from './recorded.ts';
import { hearth, modelWith, realModel, reclassPath } from './support.ts';

const recorded = (name: string) => gunzipSync(readFileSync(reclassPath('model', name))).toString();
const runs = hasCorpus ? readFileSync(reclassPath('model/runs.jsonl'), 'utf8').trimEnd().split('\n') : [];

describeWithCorpus('the Mirantis model, as reclass 1.7.0 renders it', () => {
  it.each(runs.map((line) => JSON.parse(line)))('$id', async ({ overlays, command, expect: answer }) => {
    const root = realModel(...overlays);
    const [program, ...args] = command;
    expectAsRecorded(await hearth(root, program, '-b', root, ...args), root, recorded(answer));
  });

  it('100 nodes', async () => {
    const root = join(modelWith(), 'large');
    const maker = join(import.meta.dirname, '../../tools/make-large-inventory');
    execFileSync(maker, [reclassPath('model/mcp.tar.gz'), '100', root]);
    const run = await hearth(root, 'reclass', '-b', root, '--output', 'json', '--inventory');
    expectAsRecorded(run, root, recorded('expected/large-100.json.gz'));
  });
});
