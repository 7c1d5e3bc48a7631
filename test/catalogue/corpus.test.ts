import { readFileSync } from 'node:fs';
import { expect } from 'vitest';
import { parse } from 'yaml';
import { findType } from '../../src/resources/index.ts';
import { corpusPath } from '../support/corpus.ts';
import { testWithCorpus } from '../support/corpus-tests.ts';

const unaliased = (name: string) =>
  name.replace('OS::Quantum', 'OS::Neutron').replace(/^OS::(Ceilometer|Metering)::/, 'OS::Aodh::');

/** Those of its resources, and of its groups' members. */
function builtInTypesOf(path: string) {
  const template = parse(readFileSync(path, 'utf8'), {
    schema: 'failsafe',
    uniqueKeys: false,
    logLevel: 'silent',
  });
  const names = Object.values(template?.resources ?? template?.Resources ?? {}).flatMap((resource) => {
    const { resource_def, resource: member } = resource?.properties ?? {};
    return [resource?.type, resource?.Type, resource_def?.type, member?.type];
  });
  return names.flatMap((name) => (typeof name === 'string' && findType(unaliased(name))) || []);
}

testWithCorpus('at least 85% of the public templates use only types that can be deployed', () => {
  const folder = corpusPath('heat/templates');
  const rows = readFileSync(`${folder}/verdicts.jsonl`, 'utf8')
    .trim()
    .split('\n')
    .map((line) => JSON.parse(line));
  const paths = new Set(rows.map(({ root, template }) => `${folder}/${root}/${template}`));
  const uses = [...paths].map(builtInTypesOf).filter((types) => types.length > 0);
  const deployable = uses.filter((types) => types.every(({ kind }) => kind !== 'described'));
  // The corpus's own count of those with any built-in type is 462, three more than this finds.
  expect(deployable.length / 462).toBeGreaterThanOrEqual(0.85);
});
