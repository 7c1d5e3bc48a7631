import { Diagnostics, type List, type Value } from '../../document/index.ts';
import { type Blueprint, type Evaluated, followPath, type ResourceValues } from '../../template/index.ts';
import { isPerMember } from '../groups.ts';
import { factsOf } from './facts.ts';
import { append, shapedFor } from './shapes.ts';

/**
 * Made-up resources. Each attribute is shaped so that the paths which `blueprint` reads in it lead somewhere.
 * @param leafFor Makes what is at the end of a path.
 */
export function sampleResources(blueprint: Blueprint, leafFor: (label: string) => Value): ResourceValues {
  const paths = pathsReadBy(blueprint);
  const values = new Map<string, Value>();
  return resourceValuesFrom((resource, attribute, path) => {
    const label = labelOf(resource, attribute);
    const whole = values.get(label) ?? shapedFor(label, paths.get(label) ?? [], leafFor);
    values.set(label, whole);
    const part = followPath(whole, path);
    const isGroup = isPerMember(blueprint.resources.get(resource)?.declaredType, attribute);
    return isGroup ? [part, `${label}.other`] : part;
  });
}

/** The paths that the blueprint reads in each attribute, both as written and with parameters evaluated. */
function pathsReadBy(blueprint: Blueprint): Map<string, List[]> {
  const paths = new Map<string, List[]>();
  const note = (resource: string, attribute: string, path: List): Value => {
    append(paths, labelOf(resource, attribute), path);
    return labelOf(resource, attribute);
  };
  for (const { attributeReads } of [...blueprint.resources.values(), ...blueprint.outputs.values()]) {
    for (const { resource, attribute, path } of attributeReads) note(resource, attribute, path);
  }
  factsOf(blueprint, resourceValuesFrom(note), new Diagnostics());
  return paths;
}

function labelOf(resource: string, attribute: string): string {
  return `(${resource}).${attribute}`;
}

function resourceValuesFrom(
  attributeOf: (resource: string, attribute: string, path: List) => Value,
): ResourceValues {
  const known = (value: Value): Evaluated => ({ value, secret: false });
  return {
    reference: (resource) => known(`(${resource})`),
    attribute: (resource, attribute, path) => known(attributeOf(resource, attribute, path)),
    allAttributes: (resource) => known(new Map([['of', resource]])),
  };
}
