import { type Diagnostics, didYouMean, fail, type Span } from '../document/index.ts';
import { type Attribute, findType, type ResourceType } from '../resources/index.ts';
import type { Blueprint } from '../template/index.ts';

/**
 * Looks up an attribute's definition. Returns `undefined` if the type accepts any attribute and does not list
 * this one, and throws if the type has no such attribute.
 */
export function attributeOf(
  type: ResourceType,
  resource: string,
  name: string,
  span?: Span,
): Attribute | undefined {
  const { attributes = {}, removedAttributes = {} } = type;
  if (Object.hasOwn(attributes, name)) return attributes[name];
  if (type.open?.attributes) return type.otherAttribute?.(name);
  if (name === 'show') return { isVolatile: true };
  const hint = Object.hasOwn(removedAttributes, name)
    ? removedAttributes[name]?.(resource)
    : didYouMean(name, [...Object.keys(attributes), 'show']);
  return fail('unknown-attribute', `The resource "${resource}" (${type.type}) has no attribute "${name}".`, {
    span,
    hint,
  });
}

/** Finds every `get_attr` that names an attribute which its resource's type does not have. */
export function checkAttributeReads({ resources, outputs }: Blueprint, diagnostics: Diagnostics): void {
  for (const reader of [...resources.values(), ...outputs.values()]) {
    for (const { resource, attribute, span, doubtful } of reader.attributeReads) {
      const resolved = resources.get(resource)?.type;
      const type = resolved?.kind === 'builtin' && !doubtful ? findType(resolved.name) : undefined;
      if (type) diagnostics.attempt(() => attributeOf(type, resource, attribute, span));
    }
  }
}
