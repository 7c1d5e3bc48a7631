import { readdirSync, readFileSync } from 'node:fs';
import { basename } from 'node:path';
import { expect, test } from 'vitest';
import { convertFiles } from '../../src/convert/index.ts';
import { corpusPath } from '../support/corpus.ts';
import { describeWithCorpus, testWithCorpus } from '../support/corpus-tests.ts';
import { convert, dataIn } from './support.ts';

const heat = (...parts: string[]) => corpusPath('heat', ...parts);
const filesIn = (folder: string) => readdirSync(heat(folder)).map((name) => heat(folder, name));
const commentLines = (text: string) => text.match(/^\s*#.*/gm)?.map((line) => line.trim()) ?? [];

/** Where two templates differ, as dotted paths. */
function differences(ours: unknown, theirs: unknown, path: string): string[] {
  if (JSON.stringify(ours) === JSON.stringify(theirs)) return [];
  if (!ours || !theirs || typeof ours !== 'object' || typeof theirs !== 'object') return [path];
  const [left, right] = [new Map(Object.entries(ours)), new Map(Object.entries(theirs))];
  const keys = new Set([...left.keys(), ...right.keys()]);
  return [...keys].flatMap((key) => differences(left.get(key), right.get(key), `${path}.${key}`));
}

/** Each reason for which upstream's result is not ours, with the number of places and their pattern. */
const UPSTREAM: readonly [reason: string, count: number, places: RegExp][] = [
  [
    'it kept keys that HOT refuses in a resource',
    10,
    /^base\.yaml\.resources\.\w+\.(TemplateURL|parameters)$/,
  ],
  [
    'it kept AWS::StackName, which HOT lacks',
    2,
    /^(block-storage-nfs|controller)\.yaml\..*\.stack[._]name\.get_param$/,
  ],
  ['it kept AWS::Region, which HOT lacks', 1, /^controller\.yaml\..*\.region$/],
  ['it kept the type JSON, which is none', 3, /^debian-mirror\.yaml\.parameters\.\w+\.type$/],
  ['it raised the version of a file that was HOT already', 1, /^nagios3\.yaml\.heat_template_version$/],
  [
    'by hand: the bootstrap node got a parameter',
    1,
    /^overcloud-source\.yaml\.parameters\.BootstrapNodeResource$/,
  ],
  [
    'by hand: the select over Merge::Map went',
    4,
    /^(over|under)cloud-source\.yaml\..*\.bootstrap_nodeid\.(Fn::Select|get_attr)$/,
  ],
];

describeWithCorpus('TripleO', () => {
  test("its fragments convert as upstream's did, but for upstream's slips and edits", () => {
    const { conversions, warnings } = convertFiles(filesIn('tripleo/trees/seed001-before'));
    const places = conversions.flatMap(({ path, text }) => {
      const upstream = readFileSync(heat('tripleo/trees/seed001-next', basename(path)), 'utf8');
      return differences(dataIn(text), dataIn(upstream), basename(path));
    });
    expect(places.filter((place) => !UPSTREAM.some(([, , pattern]) => pattern.test(place)))).toEqual([]);
    for (const [reason, count, pattern] of UPSTREAM) {
      expect(
        places.filter((place) => pattern.test(place)),
        reason,
      ).toHaveLength(count);
    }

    const left = conversions.flatMap(({ text }) => text.match(/Fn::\w+/g) ?? []);
    expect(left).toEqual(Array(4).fill('Fn::Select'));
    expect(warnings.filter(({ code }) => code === 'left-unconverted')).toHaveLength(4);
    for (const { path, text } of conversions) {
      expect(commentLines(text)).toEqual(expect.arrayContaining(commentLines(readFileSync(path, 'utf8'))));
      expect(convert(text).changed).toBe(false);
    }
  });

  test('its merged templates convert with no Fn:: left', () => {
    const { conversions } = convertFiles(filesIn('tripleo/merged/seed001-before'));
    expect(conversions).toHaveLength(8);
    for (const { text } of conversions) expect(text).not.toContain('Fn::');
  });
});

testWithCorpus('every valid CloudFormation template of the corpus converts, once', () => {
  const verdicts = readFileSync(heat('templates/verdicts.jsonl'), 'utf8').trim().split('\n');
  const paths = verdicts
    .map((line) => JSON.parse(line))
    .filter(({ verdict }) => verdict === 'valid')
    .map(({ root, template }) => heat('templates', root, template))
    .filter((path) => !readFileSync(path, 'utf8').includes('heat_template_version'));
  const { conversions } = convertFiles(paths);
  expect(conversions).toHaveLength(36);
  for (const { text, version } of conversions) {
    expect(new Set(text.match(/Fn::\w+/g))).toEqual(new Set(version === '2013-05-23' ? ['Fn::GetAZs'] : []));
    expect(convert(text).changed).toBe(false);
  }
});
