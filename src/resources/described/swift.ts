import { describeResource, p, type ResourceType } from '../kit/index.ts';

const container = describeResource({
  type: 'OS::Swift::Container',
  doc: 'A container for objects, with its access rules.',
  properties: {
    name: p.string(),
    'X-Container-Read': p.string(),
    'X-Container-Write': p.string(),
    'X-Container-Meta': p.map({ default: {} }),
    'X-Account-Meta': p.map({ default: {} }),
    PurgeOnDelete: p.boolean({ default: false }),
  },
  attributes: {
    DomainName: { type: 'string' },
    WebsiteURL: { type: 'string' },
    RootURL: { type: 'string' },
    ObjectCount: { type: 'integer' },
    BytesUsed: { type: 'integer' },
    HeadContainer: { type: 'map' },
  },
});

export const types: readonly ResourceType[] = [container];
