import type { Diagnostic } from '../document/index.ts';
import { findType, type ResourceType } from '../resources/index.ts';
import type { Blueprint, BoundResource, ParameterType } from '../template/index.ts';

const PARAMETER_TYPES: Readonly<Record<string, ParameterType>> = {
  string: 'string',
  integer: 'number',
  number: 'number',
  boolean: 'boolean',
  list: 'comma_delimited_list',
  map: 'json',
};

/** A template that the registry puts in the place of a built-in type must be usable as that type is. */
export function substituteProblems(resource: BoundResource, substitute: Blueprint): Diagnostic[] {
  const original = resource.type.kind === 'template' ? findType(resource.declaredType) : undefined;
  if (!original) return [];
  return shortcomings(original, substitute).map((shortcoming) => ({
    severity: 'error',
    code: 'bad-substitute',
    message: `The template that stands in for ${original.type} ${shortcoming}.`,
    span: resource.spanOfKey('type'),
  }));
}

function shortcomings({ properties, attributes = {} }: ResourceType, substitute: Blueprint): string[] {
  const { declarations, requiredParameters, outputs } = substitute;
  const found: string[] = [];
  for (const [name, property] of Object.entries(properties)) {
    const [wanted, declared] = [PARAMETER_TYPES[property.type], declarations.get(name)?.type];
    if (!declared && property.required) found.push(`needs a parameter "${name}"`);
    if (declared && wanted && declared !== wanted) found.push(`must give "${name}" the type ${wanted}`);
  }
  for (const name of requiredParameters) {
    if (!Object.hasOwn(properties, name)) found.push(`needs a default for its own parameter "${name}"`);
  }
  const missing = Object.keys(attributes).filter((name) => name !== 'show' && !outputs.has(name));
  if (missing.length > 0) found.push(`needs an output for each attribute, and lacks ${missing.join(', ')}`);
  return found;
}
