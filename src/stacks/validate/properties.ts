import { type Dict, isDict, isUnknown, type Node, toText, type Value } from '../../document/index.ts';
import { type Found, findProperties } from '../../plan/index.ts';
import {
  misfit,
  type Normalised,
  normalise,
  normaliseFields,
  type Path,
  type Problem,
  pathText,
  type ResourceType,
  type Schema,
} from '../../resources/index.ts';
import { type BoundResource, UnknownCollection } from '../../template/index.ts';
import type { Findings } from './findings.ts';

/** Checks what a resource is given against its type's schema. */
export function checkProperties(
  resource: BoundResource,
  type: ResourceType,
  given: Dict,
  found: Findings,
): Normalised {
  const normalised = normalise(type, given);
  for (const problem of normalised.problems) report(resource, problem, found);
  for (const { code, path, message, hint } of normalised.warnings) {
    found.warn(code, message, { span: resource.spanOf(path), hint });
  }
  for (const written of findProperties(type.properties, given, () => true)) {
    warnIfDeprecated(resource, written, found);
    warnOfSpelling(resource, written, found);
    if (written.property.type === 'string') warnIfCollection(resource, written.path, written.value, found);
  }
  return normalised;
}

function report(resource: BoundResource, { code, path, message, hint }: Problem, found: Findings): void {
  const cause = strayFunction(resource.nodeAt(path), found) ?? strayFunction(parentOf(resource, path), found);
  found.error(code, message, {
    span: resource.spanOf(path),
    hint: cause ? `${cause.message} ${cause.hint}` : hint,
  });
}

function parentOf(resource: BoundResource, path: Path): Node | undefined {
  return resource.nodeAt(path.slice(0, -1));
}

function strayFunction(node: Node | undefined, found: Findings): ReturnType<Findings['takeStrayFunction']> {
  const [entry] = node?.kind === 'map' && node.entries.size === 1 ? node.entries.values() : [];
  return entry && found.takeStrayFunction(entry.keySpan);
}

export function checkUpdatePolicy(
  resource: BoundResource,
  schema: Schema,
  policy: Value,
  found: Findings,
): void {
  const span = resource.spanOfKey('update_policy');
  const objection = misfit('map', policy);
  if (objection) found.error('wrong-type', `"update_policy" ${objection}.`, { span });
  for (const { code, message, hint } of isDict(policy) ? normaliseFields(schema, policy).problems : []) {
    found.error(code, message, { span, hint });
  }
}

function warnIfDeprecated(resource: BoundResource, { property, path }: Found, found: Findings): void {
  const { support, renamedTo } = property;
  if (!renamedTo && support !== 'deprecated' && support !== 'hidden') return;
  found.warn('deprecated-property', `The property "${String(path.at(-1))}" is deprecated.`, {
    span: resource.spanOf(path),
    hint: renamedTo && `Write "${renamedTo}" instead.`,
  });
}

/** YAML 1.1 reads a leading zero as octal, and `1:30` in base 60. */
const SURPRISING_NUMBER = /^[-+]?0+[1-7]\d|:/;

function warnOfSpelling(resource: BoundResource, { property, path, value }: Found, found: Findings): void {
  const node = resource.nodeAt(path);
  if (node?.kind !== 'scalar' || node.spelling === undefined || value === null || isUnknown(value)) return;
  const { spelling, span } = node;
  const isString = property.type === 'string';
  const isSurprise = isString
    ? typeof value !== 'number' && spelling.toLowerCase() !== toText(value).toLowerCase()
    : (property.type === 'integer' || property.type === 'number') && SURPRISING_NUMBER.test(spelling);
  if (!isSurprise) return;
  const message = property.secret
    ? 'YAML does not read this as the string that it looks like.'
    : `YAML turns ${spelling} into ${isString ? `"${toText(value)}"` : toText(value)}.`;
  found.warn('yaml-surprise', message, {
    span,
    hint: isString ? 'Quote it to keep it as it is written.' : 'Write the number in plain decimal.',
  });
}

/** For a place that takes a string. */
export function warnIfCollection(resource: BoundResource, path: Path, value: Value, found: Findings): void {
  if (!(value instanceof UnknownCollection)) return;
  found.warn(
    'half-written-select',
    `"${pathText(path)}" needs a string, and will be given a ${value.kind}.`,
    {
      span: resource.spanOf(path),
      hint: 'Pick one item of it, with one more Fn::Select or one more step in the path of get_attr.',
    },
  );
}
