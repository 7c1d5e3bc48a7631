import { createHash } from 'node:crypto';
import { didYouMean, fail, toJson, toText, type Value } from '../../document/index.ts';
import { type Evaluated, isTemplateName, secrecyOfParts } from '../../template/index.ts';
import { type NestedView, partAt } from '../kit/index.ts';

/** The attributes that reach into a nested stack's resources. */

const MEMBER_PREFIX = 'resource.';

export function namesMember(attribute: string): boolean {
  return attribute.startsWith(MEMBER_PREFIX);
}

/** `resource.NAME` is the member's reference. Its attribute follows after a dot, or starts the path. */
export function memberAttribute(stack: NestedView, attribute: string, path: readonly Value[]): Evaluated {
  const [member = '', ...dotted] = attribute.slice(MEMBER_PREFIX.length).split('.');
  if (!stack.members.includes(member)) {
    fail('unknown-member', `The nested stack has no resource "${member}".`, {
      hint: didYouMean(member, stack.members),
    });
  }
  const [name, ...rest] = dotted.length > 0 ? [dotted.join('.'), ...path] : path;
  return name === undefined ? stack.reference(member) : stack.attribute(member, toText(name), rest);
}

/** The attributes that groups and chains share. Any other name lists that attribute of every member. */
export function groupAttribute(stack: NestedView, name: string, path: readonly Value[]): Evaluated {
  if (namesMember(name)) return memberAttribute(stack, name, path);
  if (name === 'refs') {
    const references = listOver(stack.members, (member) => stack.reference(member));
    return partAt(references, path);
  }
  if (name !== 'attributes') return listOver(stack.members, (member) => stack.attribute(member, name, path));

  const [inner, ...rest] = path;
  if (inner === undefined) {
    fail('incomplete-attribute', '"attributes" must be followed by the name of an attribute of the members.');
  }
  return mapOver(stack.members, (member) => stack.attribute(member, toText(inner), rest));
}

/**
 * Digests of the members' definition, by which a group notices a change. `ofAnyFile` ignores the template's
 * path: Heat knows a template only by a URL that its client made up, so an adopted group stores that
 * digest.
 */
export function digestsOf(type: string, properties: Value): { digest: string; ofAnyFile: string } {
  return {
    digest: digestOf([type, properties]),
    ofAnyFile: digestOf([isTemplateName(type) ? null : type, properties]),
  };
}

function digestOf(definition: Value): string {
  return createHash('sha256')
    .update(toJson(definition, { sortKeys: true }))
    .digest('hex')
    .slice(0, 16);
}

export function mapOver(names: readonly string[], read: (name: string) => Evaluated): Evaluated {
  const entries = names.map((name) => ({ name, ...read(name) }));
  return {
    value: new Map(entries.map(({ name, value }) => [name, value])),
    secret: secrecyOfParts(entries.map(({ name, secret }) => [name, secret])),
  };
}

export function listOver(names: readonly string[], read: (name: string) => Evaluated): Evaluated {
  const items = names.map(read);
  return {
    value: items.map(({ value }) => value),
    secret: secrecyOfParts(items.map(({ secret }, index) => [index, secret])),
  };
}
