import { expect, test } from 'vitest';
import { EMPTY_DICT } from '../../src/document/index.ts';
import { describeType } from '../../src/editors/index.ts';
import { allTypes, normaliseFields, toProps } from '../../src/resources/index.ts';

const described = (type, key) => describeType(type).properties.find(({ name }) => name === key);

test.each([
  ['OS::Nova::Server', 'user_data', 'replaces'],
  ['OS::Nova::Server', 'image', 'erases the disk'],
  ['OS::Nova::Server', 'flavor', 'restarts'],
  ['OS::Cinder::Volume', 'backup_id', 'erases data'],
  ['OS::Keystone::User', 'domain', 'refused'],
  ['OS::Swift::Container', 'X-Container-Read', 'in place'],
])('a change to %s %s reads "%s"', (type, key, change) => {
  expect(described(type, key).change).toBe(change);
});

const SAMPLES = {
  string: ['a', 'b'],
  integer: [1, 2],
  number: [1, 2],
  boolean: [false, true],
  list: [[], []],
};

test('no type does something worse than its page says, unless the page gives an exception', () => {
  const surprises = [];
  for (const type of allTypes().filter((one) => one.planning?.judge && !one.planning.changeExceptions)) {
    const defaults = toProps(type.properties, normaliseFields(type.properties, EMPTY_DICT).values);
    for (const [key, property] of Object.entries(type.properties)) {
      // Its whole purpose is to be told what to do.
      if (property.changeExceptions || type.type === 'OS::Heat::TestResource') continue;
      const samples = SAMPLES[property.type] ?? [];
      for (const [before, after] of [samples, samples.toReversed()]) {
        const verdict = type.planning.judge(
          key,
          { ...defaults, [key]: before },
          { ...defaults, [key]: after },
        );
        const isHarmless = verdict?.effect === 'update' && !verdict.erases && !verdict.restarts;
        if (verdict && !isHarmless && verdict.effect !== described(type.type, key).onChange)
          surprises.push(`${type.type} ${key}: ${verdict.effect}`);
      }
    }
  }
  expect(surprises).toEqual([]);
});
