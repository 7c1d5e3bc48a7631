import { type Diagnostics, isDict, isList, isUnknown, toText, type Value } from '../document/index.ts';
import { type Path, pathText, type ResourceType, type Support } from '../resources/index.ts';
import { type BoundResource, howToPickOne, UnknownCollection } from '../template/index.ts';
import type { Found } from '../tree/index.ts';

/** Warnings for properties that Heat accepts, and that are probably wrong. */

/** YAML 1.1 reads a leading zero as octal, and `1:30` in base 60. */
const SURPRISING_NUMBER = /^[-+]?0+[1-7]\d|:/;

export function isDeprecated(support: Support | undefined): boolean {
  return support === 'deprecated' || support === 'hidden';
}

export function lintProperty(
  resource: BoundResource,
  type: ResourceType,
  written: Found,
  found: Diagnostics,
): void {
  const { property, path, value } = written;
  if (property.renamedTo || isDeprecated(property.support)) {
    found.warn('deprecated-property', `The property "${path.at(-1)}" is deprecated.`, {
      span: resource.spanOf(path),
      hint: property.renamedTo && `Write "${property.renamedTo}" instead.`,
    });
  }
  warnOfSpelling(resource, written, found);
  if (property.type === 'string') warnIfCollection(resource, path, value, found);
  // The maps of a type that nests a stack are judged by the schemas of what it nests.
  const isFreeForm = property.type === 'map' && !property.fields && path[0] !== 'resource';
  if (isFreeForm && type.kind !== 'nested') warnOfSelectedLists(value, found);
}

function warnOfSpelling(resource: BoundResource, { property, path, value }: Found, found: Diagnostics): void {
  const node = resource.nodeAt(path);
  if (node?.kind !== 'scalar' || node.spelling === undefined || value === null || isUnknown(value)) return;
  const { spelling, span } = node;
  const isString = property.type === 'string';
  const isSurprise = isString
    ? spelling.toLowerCase() !== toText(value).toLowerCase()
    : (property.type === 'integer' || property.type === 'number') && SURPRISING_NUMBER.test(spelling);
  // A float in a string's place is an error already.
  if (!isSurprise || (isString && typeof value === 'number')) return;
  const message = property.secret
    ? 'YAML does not read this as the string that it looks like.'
    : `YAML turns ${spelling} into ${isString ? `"${toText(value)}"` : toText(value)}.`;
  found.warn('yaml-surprise', message, {
    span,
    hint: isString ? 'Quote it to keep it as it is written.' : 'Write the number in plain decimal.',
    concealed: property.secret === true,
  });
}

/** For a place that takes a string. */
export function warnIfCollection(
  resource: BoundResource,
  path: Path,
  value: Value,
  found: Diagnostics,
): void {
  if (!(value instanceof UnknownCollection)) return;
  found.warn(
    'half-written-select',
    `"${pathText(path)}" needs a string, and will be given a ${value.kind}.`,
    {
      span: resource.spanOf(path),
      hint: howToPickOne(resource.spanOf(path)),
    },
  );
}

/** In data with no schema, such as metadata, a server's list of addresses is seldom what was meant. */
export function warnOfSelectedLists(value: Value, found: Diagnostics): void {
  if (isList(value) || isDict(value)) {
    for (const item of value.values()) warnOfSelectedLists(item, found);
  } else if (value instanceof UnknownCollection && value.kind === 'list' && value.selectedAt) {
    found.warn('half-written-select', 'This Fn::Select gives a list of addresses, not one address.', {
      span: value.selectedAt,
      hint: 'For the first, write Fn::Select: [0, ...] around it.',
    });
  }
}
