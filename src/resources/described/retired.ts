import { describeResource, type ResourceType } from '../kit/index.ts';

/** A type that Heat keeps only so that old templates load. It takes any properties and attributes. */
export function retired(type: string, doc: string): ResourceType {
  return describeResource({
    type,
    doc,
    support: 'hidden',
    properties: {},
    open: { properties: true, attributes: true },
  });
}
