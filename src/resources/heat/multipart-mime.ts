import { posix } from 'node:path';
import {
  type Context,
  defineResource,
  mimeMessage,
  mimePart,
  mimePartsOf,
  oneOf,
  type Props,
  p,
} from '../kit/index.ts';
import { configGroup, configText, isConfigId } from './software-config.ts';

const part = {
  config: p.string({ doc: 'The text itself, or the id of a software config.', required: true }),
  filename: p.string(),
  type: p.string({
    doc: "With multipart, the config's own parts are added one by one.",
    default: 'text',
    constraints: [oneOf('text', 'multipart')],
  }),
  subtype: p.string({ doc: 'By default the filename less its extension, or else plain.' }),
};

export const multipartMime = defineResource({
  type: 'OS::Heat::MultipartMime',
  doc: 'Several configs joined into one message for cloud-init.',
  properties: { group: configGroup, parts: p.listOf(p.record(part), { default: [] }) },

  async prepare(context, props) {
    const parts = await Promise.all(props.parts.map((one) => render(context, one)));
    return mimeMessage(parts.flat());
  },
  attributes: {
    config: { type: 'string', stored: ({ data }) => data },
  },

  adoption: { adopt: (_context, _self, { attributes }) => ({ data: attributes.config }) },
  software: {
    softwareConfig: ({ props, data }) => ({ group: props.group, config: data }),
    embeddedConfigs: ({ parts }) => parts.map(({ config }) => config).filter(isConfigId),
  },
});

async function render(
  context: Context,
  { config, type, subtype, filename = '' }: Props<typeof part>,
): Promise<string[]> {
  const text = (await configText(context, config)) ?? config;
  if (type === 'multipart') return mimePartsOf(text);
  const stem = filename.slice(0, filename.length - posix.extname(filename).length);
  return [mimePart(subtype || stem, filename, text)];
}
