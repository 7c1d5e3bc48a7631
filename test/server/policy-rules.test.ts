import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { Diagnostics, Failure, Source } from '../../src/document/index.ts';
import { readPolicy } from '../../src/server/policy/policy-file.ts';

const CASES = readFileSync(process.env.POLICY_CASES ?? new URL('cases/policy.jsonl', import.meta.url), 'utf8')
  .trim()
  .split('\n')
  .map((line) => JSON.parse(line));

const read = (text) => readPolicy([new Source('policy.yaml', text)]);
const decisions = (policy, name, callers) =>
  callers.map(({ credentials, target }) => (policy.allows(name, credentials, target) ? 'y' : 'n')).join('');

test("decisions equal oslo.policy's, for generated rules and credentials", () => {
  for (const { seed, rules, callers, expect: expected } of CASES) {
    const { damaged: _, ...sound } = rules;
    const policy = read(JSON.stringify(sound));
    for (const name of Object.keys(sound))
      expect(decisions(policy, name, callers), `${name} of seed ${seed}`).toBe(expected[name]);
  }
});

test('a damaged rule is refused exactly where oslo.policy cannot parse it', () => {
  for (const { seed, rules, callers, unparsed, expect: expected } of CASES) {
    const decide = () => decisions(read(JSON.stringify({ damaged: rules.damaged })), 'damaged', callers);
    if (unparsed.includes('damaged')) expect(decide, `seed ${seed}`).toThrow(Failure);
    else expect(decide(), `seed ${seed}`).toBe(expected.damaged);
  }
});

test.each([
  ['stacks:create: "role:a adn role:b"', '"adn" stands where'],
  ['stacks:create: "http://authz.example/%(project_id)s"', 'does not ask other servers'],
  ['stacks:create: "project_id:%(project_id)"', 'begins no placeholder'],
  ['stacks:create: rule:project_admni', 'There is no rule "project_admni"'],
  ['stacks:craete: "!"', 'No request is checked against "stacks:craete"'],
  ['hearth:member: rule:stacks:create', 'leads back to itself'],
  // oslo.policy reads both of these as "allow everybody".
  ['stacks:create: !', 'in quotes'],
  ['stacks:create:', 'in quotes'],
  ['- role:admin', 'must be a map'],
])('%s is refused', (text, message) => {
  expect(() => read(text)).toThrow(message);
});

test('a rule that does not parse hides no other mistake, and causes none', () => {
  const found = new Diagnostics();
  found.attempt(() => read('staff: "role:a or"\nstacks:create: rule:staff\nstacks:delet: "!"'));
  expect(found.all.map(({ message }) => message)).toEqual([
    expect.stringContaining('cannot be understood'),
    'No request is checked against "stacks:delet".',
  ]);
});

test('a file of comments, as oslopolicy-sample-generator writes it, leaves the defaults', () => {
  const policy = read('\uFEFF# Create stack.\r\n#"stacks:create": "!"\r\n');
  expect(policy.allows('stacks:create', { roles: ['member'] }, {})).toBe(true);
});
