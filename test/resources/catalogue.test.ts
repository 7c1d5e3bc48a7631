import { readFileSync } from 'node:fs';
import { describe, expect, test } from 'vitest';
import { allTypes, findType, type Property, type Schema } from '../../src/resources/index.ts';
import { differences, type Recorded } from '../../tools/schema-diff/compare.ts';

const recorded: Recorded = JSON.parse(
  readFileSync(new URL('cases/heat-schemas.json', import.meta.url), 'utf8'),
);
const names = Object.keys(recorded);

/** The property at `path` or, for a list, its items. */
function at(schema: Schema | undefined, [key, ...rest]: string[]): Property | undefined {
  const property = schema?.[key];
  return rest.length > 0 ? at((property?.items ?? property)?.fields, rest) : property;
}

describe("the catalogue, against Heat's recorded schemas", () => {
  test('has the same 201 types', () => {
    expect(names).toHaveLength(201);
    expect(allTypes().map(({ type }) => type)).toEqual(names.toSorted());
  });

  test('differs only where it still accepts what older Heats do', () => {
    expect(differences(recorded).map(({ where, isRefused }) => [where, isRefused])).toEqual([
      ['OS::Neutron::SecurityGroup properties.rules.*.protocol: constraints', false],
      ['OS::Octavia::Listener properties.loadbalancer: required', false],
    ]);
  });

  test('the comparison tells what a newer Heat adds from what it takes away', () => {
    const { 'OS::Designate::Zone': zone } = structuredClone(recorded);
    zone.properties.added = { type: 'string' };
    zone.properties.type.constraints[0].allowed_values.push('CATALOG');
    zone.properties.name.required = false;
    delete zone.properties.email;
    const found = differences({ 'OS::Designate::Zone': zone, 'OS::New::Type': zone });
    expect(Object.fromEntries(found.map(({ where, isRefused }) => [where, isRefused]))).toEqual({
      'OS::Designate::Zone properties.added': true,
      'OS::Designate::Zone properties.type: constraints': true,
      'OS::Designate::Zone properties.name: required': true,
      'OS::Designate::Zone properties.email': false,
      'OS::New::Type': true,
    });
  });

  const rules = names.flatMap((name) =>
    (recorded[name].translation_rules ?? []).map((rule) => ({
      ...rule,
      name,
      label: `${name} ${rule.path}`,
    })),
  );

  test('moves every old spelling that is a sibling of the new', () => {
    const moves = rules.filter(({ rule, custom_value_path }) => rule === 'Replace' && !custom_value_path);
    const missed = moves.filter(({ name, path, value_path, value_name }) => {
      const { properties } = findType(name);
      const other = value_path ?? [...path.slice(0, -1), value_name];
      return (
        at(properties, other).renamedTo !== path.at(-1) && at(properties, path).renamedTo !== other.at(-1)
      );
    });
    expect(moves.length).toBeGreaterThan(15);
    expect(missed.map(({ label }) => label)).toEqual([]);
  });

  test('looks up every name that Heat resolves', () => {
    const missed = rules.filter(({ rule, name, path }) => {
      const property = at(findType(name).properties, path);
      return rule === 'Resolve' && property && !(property.items ?? property).lookup;
    });
    // What kind of object this one names depends on its object_type.
    expect(missed.map(({ label }) => label)).toEqual(['OS::Neutron::RBACPolicy object_id']);
  });
});

test('every type says what it is', () => {
  expect(allTypes().filter(({ doc }) => !/^[A-Z].{8,}\.$/.test(doc))).toEqual([]);
});

test('a name that every JavaScript object has is no type', () => {
  expect(findType('constructor')).toBeUndefined();
});
