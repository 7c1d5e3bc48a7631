import {
  fromPlain,
  isDict,
  isList,
  type Plain,
  toJson,
  toPlain,
  toText,
  type Value,
} from '../../document/index.ts';
import {
  type Context,
  defineResource,
  misfit,
  oneOf,
  type Props,
  p,
  type SoftwareConfig,
} from '../kit/index.ts';

const UUID = /^[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12}$/;

export const UNGROUPED = 'Heat::Ungrouped';

export const configGroup = p.string({ doc: 'The hook in the guest that applies it.', default: UNGROUPED });

const variable = {
  name: p.string({ required: true }),
  description: p.string(),
  type: p.string({
    default: 'String',
    constraints: [oneOf('String', 'Number', 'CommaDelimitedList', 'Json', 'Boolean')],
  }),
};

/** What every kind of config declares for its deployments. */
export const configInterface = {
  options: p.dict(),
  inputs: p.listOf(
    p.record({ ...variable, default: p.any(), replace_on_change: p.boolean({ default: false }) }),
  ),
  outputs: p.listOf(p.record({ ...variable, error_output: p.boolean({ default: false }) })),
};

export function interfaceOf({
  inputs = [],
  outputs = [],
  options,
}: Props<typeof configInterface>): Omit<SoftwareConfig, 'group' | 'config'> {
  return {
    inputs: inputs.map((input) => ({
      ...input,
      description: input.description ?? '',
      default: typedDefault(input.type, input.default ?? null),
      replace_on_change: input.replace_on_change || undefined,
    })),
    outputs: outputs.map((output) => ({ ...output, description: output.description ?? '' })),
    options: options && toPlain(options),
  };
}

/** As in Heat, an input with no default has its type's empty value. */
function typedDefault(type: string, written: Value): Plain {
  const text = written === null ? '' : toText(written);
  switch (type) {
    case 'Number':
      return Number(text);
    case 'Boolean':
      return text.toLowerCase() === 'true';
    case 'Json':
      return toPlain(written) ?? {};
    case 'CommaDelimitedList':
      return isList(written) ? toPlain(written) : text === '' ? [] : text.split(',');
    default:
      return isList(written) || isDict(written) ? toPlain(written) : text;
  }
}

/** The text of the project's config with this id, if it is the id of one. */
export async function configText({ software }: Context, id: string): Promise<string | undefined> {
  const found = UUID.test(id) ? await software.config(id) : undefined;
  if (!found) return undefined;
  const config = found.config ?? '';
  return typeof config === 'string' ? config : toJson(fromPlain(config));
}

export const softwareConfig = defineResource({
  type: 'OS::Heat::SoftwareConfig',
  doc: "A script or other configuration, for a server's user data or a deployment.",
  properties: { group: configGroup, config: p.string(), ...configInterface },
  attributes: {
    config: { type: 'string', stored: ({ props }) => props.config },
  },

  check({ inputs = [] }, report) {
    for (const [index, input] of inputs.entries()) {
      const fault = input.type === 'Number' && misfit('number', input.default ?? null);
      if (fault) report(['inputs', index, 'default'], `The default of a Number input ${fault}.`);
    }
  },
  softwareConfig: ({ props }) => ({
    group: props.group,
    config: props.config ?? null,
    ...interfaceOf(props),
  }),
});
