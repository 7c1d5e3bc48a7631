import { readFileSync } from 'node:fs';
import { describe, expect, test } from 'vitest';
import { toPlain } from '../../src/document/index.ts';
import { allTypes, findType, type Property, type Schema } from '../../src/resources/index.ts';

// biome-ignore lint/suspicious/noExplicitAny: the recorded schemas are free-form JSON.
type Recorded = Record<string, any>;

const recorded: Recorded = JSON.parse(
  readFileSync(new URL('cases/heat-schemas.json', import.meta.url), 'utf8'),
);
const names = Object.keys(recorded).filter((name) => !recorded[name].alias_of);

const mapValues = (object: Recorded, change) =>
  Object.fromEntries(Object.entries(object).map(([key, value]) => [key, change(value)]));

const supportOf = (entry: Recorded) => entry.support?.status.toLowerCase() ?? 'supported';

/** A few of Heat's defaults and allowed values are not written in their property's own type. */
function typed(type: string, value) {
  if (type === 'boolean' && typeof value === 'string') return value.toLowerCase() === 'true';
  if (type === 'string' && typeof value === 'number') return String(value);
  return type === 'list' && JSON.stringify(value) === '{}' ? [] : value;
}

function heatsProperty(property: Recorded) {
  return {
    type: property.type,
    required: property.required ?? false,
    default: typed(property.type, property.default),
    onChange: property.immutable ? 'refuse' : property.update_allowed ? 'update' : 'replace',
    unimplemented: property.implemented === false,
    support: supportOf(property),
    constraints: (property.constraints ?? []).map((one) =>
      one.allowed_values
        ? { allowed_values: one.allowed_values.map((value) => typed(property.type, value)) }
        : one,
    ),
    schema: property.schema && mapValues(property.schema, heatsProperty),
  };
}

function ourProperty(property: Property) {
  // Heat resolves the names in some lists in code, and has no schema for their items.
  const onlyLooksUp = property.items?.lookup && !property.items.constraints;
  const schema = property.items && !onlyLooksUp ? { '*': property.items } : property.fields;
  return {
    type: property.type,
    required: property.required ?? false,
    default: property.default,
    onChange: property.onChange ?? 'replace',
    unimplemented: property.unimplemented ?? false,
    support: property.support ?? 'supported',
    constraints: (property.constraints ?? []).map(inHeatsWords),
    schema: schema && mapValues(schema, ourProperty),
  };
}

function inHeatsWords(constraint) {
  const { kind, min, max } = constraint;
  if (kind === 'values') return { allowed_values: toPlain(constraint.allowed) };
  if (kind === 'pattern') return { allowed_pattern: constraint.pattern };
  return kind === 'custom' ? { custom_constraint: constraint.name } : { [kind]: { min, max } };
}

/** The property at `path` or, for a list, its items. */
function at(schema: Schema | undefined, [key, ...rest]: string[]): Property | undefined {
  const property = schema?.[key];
  return rest.length > 0 ? at((property?.items ?? property)?.fields, rest) : property;
}

describe("the catalogue, against Heat's recorded schemas", () => {
  test('has the same 198 types', () => {
    expect(names).toHaveLength(198);
    expect(allTypes().map(({ type }) => type)).toEqual(names.toSorted());
  });

  test.each(names)('%s', (name) => {
    const heat = recorded[name];
    const ours = findType(name);
    const { show: _, ...attributes } = heat.attributes;
    const { show: __, ...ourAttributes } = ours.attributes ?? {};
    expect.soft(ours.support ?? 'supported').toBe(supportOf(heat));
    expect.soft(mapValues(ours.properties, ourProperty)).toEqual(mapValues(heat.properties, heatsProperty));
    expect
      .soft(mapValues(ours.updatePolicy ?? {}, ourProperty))
      .toEqual(mapValues(heat.update_policy ?? {}, heatsProperty));
    expect
      .soft(mapValues(ourAttributes, (one) => [one.type ?? null, one.support ?? 'supported']))
      .toEqual(mapValues(attributes, (one) => [one.type, supportOf(one)]));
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
