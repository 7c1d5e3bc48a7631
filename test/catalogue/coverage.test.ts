import { expect, test } from 'vitest';
import { allTypes } from '../../src/resources/index.ts';
import { stacks, untested } from './stacks.ts';

const IN_SCOPE =
  /^(AWS|OS::(Heat|Nova|Neutron(?!::LBaaS)|Cinder|Glance|Keystone|Swift|Octavia|Designate|Barbican|Manila|Magnum))::/;

const rows = stacks.flatMap((stack) => Object.values(stack.rows));
const tested = new Set(rows.map(({ type }) => type));

test('every supported type of the services that Hearth deploys has a row, or a reason for having none', () => {
  const supported = allTypes().filter(
    ({ type, support = 'supported' }) => IN_SCOPE.test(type) && support === 'supported',
  );
  const rowless = supported.map(({ type }) => type).filter((type) => !tested.has(type));
  expect(rowless).toEqual(Object.keys(untested).sort());
});

test('every row says what its service must show', () => {
  const silent = rows.filter(({ steps }) => steps.some(({ shows }) => shows === undefined));
  expect(silent.map(({ type }) => type)).toEqual([]);
});
