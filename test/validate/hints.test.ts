import { expect, test } from 'vitest';
import { commandHint } from '../../src/document/index.ts';
import { check, hot } from './support.ts';

const PROPERTIES = 'flavor: a, image: b, networks: [{network: c}]';
const inHot = (name: string, version?: string) =>
  hot(
    `resources:
  a: {type: OS::Nova::Server, properties: {${PROPERTIES}}}
  b: {type: OS::Nova::Server, properties: {${PROPERTIES}, name: ${name}}}`,
    version,
  );
const inCfn = (name: string) => `HeatTemplateFormatVersion: '2012-12-12'
Resources:
  a: {Type: OS::Nova::Server, Properties: {${PROPERTIES}}}
  b: {Type: OS::Nova::Server, Properties: {${PROPERTIES}, name: ${name}}}`;

const hintsFor = (template: string) => check(template).map(commandHint);

test.each([
  [
    inHot('{get_attr: [a, first_private_address]}'),
    'Name the network: {get_attr: [a, networks, private, 0]}.',
  ],
  [
    inCfn('{Fn::GetAtt: [a, first_private_address]}'),
    'Name the network: {Fn::Select: [0, {Fn::Select: [private, {Fn::GetAtt: [a, networks]}]}]}.',
  ],
  [inHot('{get_attr: [a, networks, c]}'), 'Pick one item of it, with one more step in the path of get_attr.'],
  [inCfn('{Fn::GetAtt: [a, networks]}'), 'Pick one item of it, with one more Fn::Select.'],
  [inCfn('{get_resource: a}'), expect.stringContaining('Here, write Ref.')],
  [hot('resources: {a: {type: FileInclude}}'), expect.stringContaining('"hearth merge"')],
])("a hint uses the file's own syntax: %#", (template, hint) => {
  expect(hintsFor(template)).toContainEqual(hint);
});

test("the hint's CloudFormation is valid", () => {
  const [hint] = hintsFor(inCfn('{Fn::GetAtt: [a, first_private_address]}'));
  expect(check(inCfn(hint.slice(hint.indexOf('{'), -1)))).toEqual([]);
});
