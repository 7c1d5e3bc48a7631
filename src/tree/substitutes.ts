import type { Diagnostic } from '../document/index.ts';
import { findType, PARAMETER_TYPE_FOR } from '../resources/index.ts';
import type { Blueprint, BoundResource, Contract } from '../template/index.ts';

interface Shortcoming {
  readonly text: string;
  readonly facts?: Readonly<Record<string, string>>;
}

/** Checks that a template which the resource registry maps a type to can be used as that type is. */
export function substituteProblems(resource: BoundResource, substitute: Blueprint): Diagnostic[] {
  const { type, declaredType, overridden } = resource;
  const original = type.kind === 'template' ? (overridden ?? builtInContract(declaredType)) : undefined;
  if (!original) return [];
  return shortcomings(original, substitute).map(({ text, facts }) => ({
    severity: 'error',
    code: 'bad-substitute',
    message: `The template that stands in for ${declaredType} ${text}.`,
    span: resource.spanOfKey('type'),
    facts: { ...facts, type: declaredType },
  }));
}

function builtInContract(name: string): Contract | undefined {
  const original = findType(name);
  if (!original) return undefined;
  const properties = Object.entries(original.properties).map(
    ([key, { type, required }]) =>
      [key, { type: PARAMETER_TYPE_FOR[type], required: Boolean(required) }] as const,
  );
  return { properties: new Map(properties), attributes: Object.keys(original.attributes ?? {}) };
}

function shortcomings({ properties, attributes }: Contract, substitute: Blueprint): Shortcoming[] {
  const { declarations, requiredParameters, outputs } = substitute;
  const found: Shortcoming[] = [];
  for (const [name, { type: wanted, required }] of properties) {
    const declared = declarations.get(name)?.type;
    if (!declared && required) found.push({ text: `needs a parameter "${name}"`, facts: { property: name } });
    if (declared && wanted && declared !== wanted)
      found.push({ text: `must give "${name}" the type ${wanted}` });
  }
  for (const name of requiredParameters) {
    if (!properties.has(name)) found.push({ text: `needs a default for its own parameter "${name}"` });
  }
  const missing = attributes.filter((name) => name !== 'show' && !outputs.has(name)).join(', ');
  if (missing)
    found.push({
      text: `needs an output for each attribute, and lacks ${missing}`,
      facts: { attribute: missing },
    });
  return found;
}
