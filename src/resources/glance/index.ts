import { defineResource, inTermsOf, oneOf, type Props, p, type ResourceType } from '../kit/index.ts';
import { checkFormats, imageFields } from './schema.ts';
import { webImage } from './web-image.ts';

const properties = {
  is_public: p.boolean({ default: false, doc: 'Whether every project may use it. For administrators.' }),
  protected: p.boolean({ default: false, doc: 'Whether Glance refuses to delete it.' }),
  disk_format: p.string({
    required: true,
    constraints: [oneOf('ami', 'ari', 'aki', 'vhd', 'vmdk', 'raw', 'qcow2', 'vdi', 'iso')],
  }),
  container_format: p.string({
    required: true,
    constraints: [oneOf('ami', 'ari', 'aki', 'bare', 'ova', 'ovf')],
  }),
  ...imageFields,
};

const image = defineResource({
  type: 'OS::Glance::Image',
  doc: "The old form of OS::Glance::WebImage. Glance's first API is gone, so this one is downloaded too.",
  support: 'deprecated',
  properties,
  ...inTermsOf<Props<typeof properties>>(webImage, ({ is_public, ...rest }) => ({
    ...rest,
    visibility: is_public ? 'public' : 'private',
  })),
  check: checkFormats,

  naming: { provides: { kind: 'glance.image', name: ({ name }) => name } },
});

export const types: readonly ResourceType[] = [webImage, image];
