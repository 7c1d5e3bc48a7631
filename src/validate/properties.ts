import { child, type Details, type Diagnostic, type Dict, type Node } from '../document/index.ts';
import { normalise, type Problem, pathText, type ResourceType } from '../resources/index.ts';
import type { Blueprint, BoundResource } from '../template/index.ts';
import { type Found, findProperties } from '../tree/index.ts';
import type { Findings } from './findings.ts';
import { lintProperty } from './lints.ts';

/** A resource where it stands. */
export interface CheckedResource {
  readonly resource: BoundResource;
  readonly type: ResourceType;
  readonly declarations: Blueprint['declarations'];
}

/** Checks what a resource is given against its type's schema, and returns it normalised. */
export function checkProperties(subject: CheckedResource, given: Dict, found: Findings): Dict {
  const { resource, type } = subject;
  const { values, problems, warnings } = normalise(type, given);
  const written = findProperties(type.properties, given, () => true);
  const dates = new Set(written.filter(expires).map(({ path }) => pathText(path)));
  for (const problem of problems) {
    const { code, path, message, facts } = problem;
    if (code === 'missing-property' && hasLostProperties(resource, found)) continue;
    // A template must not stop being valid as time passes.
    const severity = code === 'invalid-value' && dates.has(pathText(path)) ? 'warning' : 'error';
    found.add({ severity, code, message, facts, ...explain(subject, problem, found) });
  }
  for (const { code, path, message, hint } of warnings) {
    found.warn(code, message, { span: resource.spanOf(path), hint });
  }
  const warned = new Set(warnings.map(({ path }) => pathText(path)));
  for (const each of written) {
    if (!warned.has(pathText(each.path))) lintProperty(resource, type, each, found);
  }
  return values;
}

/** Its properties are probably there, under a key that is misspelt or in a form that is wrong. */
export function hasLostProperties(resource: BoundResource, found: Findings): boolean {
  return resource.nodeAt([]) === undefined && found.isMalformed(resource.span);
}

function expires({ property: { constraints = [] } }: Found): boolean {
  return constraints.some((each) => each.kind === 'custom' && each.name === 'expiration');
}

function explain(
  { resource, declarations }: CheckedResource,
  { path, hint }: Problem,
  found: Findings,
): Details {
  const node = resource.nodeAt(path);
  const cause = strayFunction(node, found) ?? strayFunction(resource.nodeAt(path.slice(0, -1)), found);
  const read = child(node, 'get_param') ?? child(node, 'Ref');
  const parameter = read?.kind === 'scalar' ? declarations.get(String(read.value)) : undefined;
  return {
    span: resource.spanOf(path),
    hint: cause ? `${cause.message} ${cause.hint}` : hint,
    ...(parameter && { related: [{ span: parameter.span, message: 'the parameter that gives the value' }] }),
  };
}

function strayFunction(node: Node | undefined, found: Findings): Diagnostic | undefined {
  const [entry] = node?.kind === 'map' && node.entries.size === 1 ? node.entries.values() : [];
  return entry && found.takeStrayFunction(entry.keySpan);
}
