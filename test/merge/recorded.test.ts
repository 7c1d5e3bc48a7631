import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { Failure, parseYaml, readSource, Source, toJson, toValue, toYaml } from '../../src/document/index.ts';
import { corpusPath, hasCorpus } from '../support/corpus.ts';
import { describeWithCorpus } from '../support/corpus-tests.ts';
import { mergeWith } from './support.ts';

interface Run {
  id: string;
  tree: string;
  merge_py: string;
  args: string[];
  output?: string;
  stderr?: string[];
}

const tripleo = (...parts: string[]) => corpusPath('heat/tripleo', ...parts);
const lines = hasCorpus ? readFileSync(tripleo('merges.jsonl'), 'utf8').trim().split('\n') : [];
const runs: Run[] = lines.map((line) => JSON.parse(line));
const withOutput = runs.filter((run) => run.output);

const dataIn = (source: Source) => toJson(toValue(parseYaml(source)), { sortKeys: true, indent: 1 });

describeWithCorpus('the recorded runs of merge.py', () => {
  test('are all here', () => {
    expect(withOutput.filter((run) => run.merge_py === '2014')).toHaveLength(48);
    expect(runs).toHaveLength(55);
  });

  test.each(withOutput)('$id gives the same data and conflicts', (run) => {
    // The version of 2013 always did what the flag now asks for.
    const args = run.merge_py === '2013' ? ['--change-image-params', ...run.args] : run.args;
    const { template, warnings } = mergeWith(args, tripleo('trees', run.tree));
    const written = new Source('output', toYaml(template, { sortKeys: true }));
    expect(dataIn(written)).toBe(dataIn(readSource(tripleo(run.output ?? ''))));

    const conflicts = warnings.filter(({ code }) => code === 'merge-conflict');
    // merge.py reported a role's keys in the order of their hashes.
    expect(conflicts.map(({ message }) => `ERROR: ${message}`).sort()).toEqual(
      run.stderr?.map((line) => line.replace(/\.?$/, '.')).sort(),
    );
    for (const { span, related } of conflicts) expect([span, related?.[0]?.span]).not.toContain(undefined);
  });

  test('each crash is a clear error or a sound result', () => {
    const outcome = ({ args, tree }: Run) => {
      try {
        return mergeWith(args, tripleo('trees', tree)).warnings.map(({ message }) => message);
      } catch (error) {
        if (!(error instanceof Failure)) throw error;
        return [
          ...new Set(error.diagnostics.filter((each) => each.severity === 'error').map(({ code }) => code)),
        ];
      }
    };
    const crashes = runs.filter((run) => !run.output);
    expect(Object.fromEntries(crashes.map((run) => [run.id, outcome(run)]))).toEqual({
      'seed000/notcompute': ['unreadable-file'],
      'seed001-next/overcloud-scale-controllers': ['bad-scale'],
      'corners/image-not-a-param': ['bad-image-parameter'],
      'corners/duplicate-output': ['Output one from dup-output.yaml conflicts.'],
      'corners/scalar-2': ['bad-scale'],
    });
  });
});
