import { isDeepStrictEqual } from 'node:util';
import { toPlain } from '../../src/document/index.ts';
import { findType, type Property } from '../../src/resources/index.ts';

// biome-ignore lint/suspicious/noExplicitAny: Heat's schemas are free-form JSON.
export type Recorded = Record<string, any>;

export interface Difference {
  /** The type, and the path to what differs. */
  readonly where: string;
  /** Hearth refuses some template that this Heat accepts. */
  readonly isRefused: boolean;
  readonly heat: unknown;
  readonly hearth: unknown;
}

/** The facts of one type, by the path of each property and attribute. */
type Facts = Map<string, Recorded>;

/** Whether Heat keeps only the type's name, so that old stacks still load. Hearth keeps its last schema. */
export function isEmptied({ properties, support }: Recorded): boolean {
  return support.status === 'HIDDEN' && Object.keys(properties).length === 0;
}

/** How Hearth's types differ from those that `tools/oracles/heat_schemas.py` printed. */
export function differences(schemas: Recorded): Difference[] {
  return Object.entries(schemas).flatMap(([type, schema]): Difference[] => {
    if (!findType(type)) return [{ where: type, isRefused: true, heat: 'present', hearth: 'absent' }];
    if (isEmptied(schema)) return [];
    const [heats, ours] = [heatsFacts(schema), ourFacts(type)];
    return [...new Set([...heats.keys(), ...ours.keys()])].flatMap((path) =>
      compare(`${type} ${path}`, heats.get(path), ours.get(path)),
    );
  });
}

function compare(where: string, heat: Recorded | undefined, hearth: Recorded | undefined): Difference[] {
  if (!hearth) return [{ where, isRefused: true, heat: 'present', hearth: 'absent' }];
  if (!heat) return [{ where, isRefused: false, heat: 'absent', hearth: 'present' }];
  return Object.keys(heat)
    .filter((fact) => !isDeepStrictEqual(heat[fact], hearth[fact]))
    .map((fact) => ({
      where: `${where}: ${fact}`,
      isRefused: isStricter(fact, heat[fact], hearth[fact]),
      heat: heat[fact],
      hearth: hearth[fact],
    }));
}

function isStricter(fact: string, heat: Recorded, hearth: Recorded): boolean {
  if (fact === 'required' || fact === 'unimplemented') return Boolean(hearth);
  if (fact !== 'constraints') return fact === 'type';
  // A name in the cloud is looked up by the plan, where Heat would fail to create the resource.
  const isOffline = (ours: Recorded): boolean => !ours.custom_constraint?.includes('.');
  const implies = (heats: Recorded, ours: Recorded): boolean =>
    heats.allowed_values && ours.allowed_values
      ? heats.allowed_values.every((value: unknown) => ours.allowed_values.includes(value))
      : isDeepStrictEqual(heats, ours);
  return hearth
    .filter(isOffline)
    .some((ours: Recorded) => !heat.some((heats: Recorded) => implies(heats, ours)));
}

function heatsFacts(schema: Recorded): Facts {
  const facts: Facts = new Map([['itself', { support: supportOf(schema) }]]);
  function addProperties(prefix: string, properties: Recorded = {}): void {
    for (const [name, property] of Object.entries(properties)) {
      facts.set(`${prefix}.${name}`, heatsProperty(property));
      addProperties(`${prefix}.${name}`, property.schema);
    }
  }
  addProperties('properties', schema.properties);
  addProperties('update_policy', schema.update_policy);
  for (const [name, attribute] of Object.entries<Recorded>(schema.attributes)) {
    if (name !== 'show')
      facts.set(`attributes.${name}`, { type: attribute.type, support: supportOf(attribute) });
  }
  return facts;
}

function ourFacts(typeName: string): Facts {
  const { support = 'supported', properties, updatePolicy, attributes = {} } = findType(typeName);
  const facts: Facts = new Map([['itself', { support }]]);
  function addProperties(prefix: string, schema: Readonly<Record<string, Property>> = {}): void {
    for (const [name, property] of Object.entries(schema)) {
      facts.set(`${prefix}.${name}`, ourProperty(property));
      // Heat resolves the names in some lists in code, and has no schema for their items.
      const onlyLooksUp = property.items?.lookup && !property.items.constraints;
      addProperties(
        `${prefix}.${name}`,
        property.items && !onlyLooksUp ? { '*': property.items } : property.fields,
      );
    }
  }
  addProperties('properties', properties);
  addProperties('update_policy', updatePolicy);
  for (const [name, { type = null, support = 'supported' }] of Object.entries(attributes)) {
    if (name !== 'show') facts.set(`attributes.${name}`, { type, support });
  }
  return facts;
}

function supportOf(entry: Recorded): string {
  return entry.support?.status.toLowerCase() ?? 'supported';
}

/** A few of Heat's defaults and allowed values are not written in their property's own type. */
function typed(type: string, value: unknown): unknown {
  if (type === 'boolean' && typeof value === 'string') return value.toLowerCase() === 'true';
  if (type === 'string' && typeof value === 'number') return String(value);
  return type === 'list' && JSON.stringify(value) === '{}' ? [] : value;
}

function heatsProperty(property: Recorded): Recorded {
  const { type, constraints = [] } = property;
  const onChange = property.update_allowed ? 'update' : 'replace';
  return {
    type,
    required: property.required ?? false,
    default: typed(type, property.default),
    onChange: property.immutable ? 'refuse' : onChange,
    unimplemented: property.implemented === false,
    support: supportOf(property),
    constraints: constraints.map(({ allowed_values, ...other }: Recorded) =>
      allowed_values ? { allowed_values: allowed_values.map((value: unknown) => typed(type, value)) } : other,
    ),
  };
}

function ourProperty(property: Property): Recorded {
  return {
    type: property.type,
    required: property.required ?? false,
    default: property.default,
    onChange: property.onChange ?? 'replace',
    unimplemented: property.unimplemented ?? false,
    support: property.support ?? 'supported',
    constraints: (property.constraints ?? []).map(inHeatsWords),
  };
}

function inHeatsWords(constraint: Recorded): Recorded {
  const { kind, min, max } = constraint;
  if (kind === 'values') return { allowed_values: toPlain(constraint.allowed) };
  if (kind === 'pattern') return { allowed_pattern: constraint.pattern };
  if (kind === 'custom') return { custom_constraint: constraint.name };
  return { [kind]: { ...(min !== undefined && { min }), ...(max !== undefined && { max }) } };
}
