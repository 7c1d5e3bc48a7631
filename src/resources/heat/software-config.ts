import {
  type Dict,
  dict,
  EMPTY_DICT,
  fromPlain,
  isDict,
  isList,
  isNumber,
  toJson,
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

export const inputFields = {
  ...variable,
  default: p.any(),
  replace_on_change: p.boolean({ default: false }),
};

/** What every kind of config declares for its deployments. */
export const configInterface = {
  options: p.dict(),
  inputs: p.listOf(p.record(inputFields)),
  outputs: p.listOf(p.record({ ...variable, error_output: p.boolean({ default: false }) })),
};

export function interfaceOf({
  inputs = [],
  outputs = [],
  options,
}: Props<typeof configInterface>): Omit<SoftwareConfig, 'group' | 'config'> {
  return {
    inputs: inputs.map(({ name, type, description = '', replace_on_change, default: written = null }) =>
      dict({
        name,
        type,
        description,
        default: typedDefault(type, written),
        ...(replace_on_change && { replace_on_change }),
      }),
    ),
    outputs: outputs.map((output) => fromPlain({ ...output, description: output.description ?? '' }) as Dict),
    options,
  };
}

/** As in Heat, an input with no default has its type's empty value. */
function typedDefault(type: string, written: Value): Value {
  const text = written === null ? '' : toText(written);
  switch (type) {
    case 'Number':
      return isNumber(written) ? written : fromPlain(Number(text));
    case 'Boolean':
      return text.toLowerCase() === 'true';
    case 'Json':
      return written ?? EMPTY_DICT;
    case 'CommaDelimitedList':
      if (isList(written)) return written;
      return text === '' ? [] : text.split(',');
    default:
      return isList(written) || isDict(written) ? written : text;
  }
}

export function isConfigId(text: string): boolean {
  return UUID.test(text);
}

/** The text of the project's config with this id, if it is the id of one. */
export async function configText({ software }: Context, id: string): Promise<string | undefined> {
  const found = isConfigId(id) ? await software.configToCopy(id) : undefined;
  if (!found) return undefined;
  const config = found.config ?? '';
  return typeof config === 'string' ? config : toJson(config);
}

export const softwareConfig = defineResource({
  type: 'OS::Heat::SoftwareConfig',
  doc: "A script or other configuration, for a server's user data or a deployment.",
  properties: { group: configGroup, config: p.string(), ...configInterface },
  attributes: {
    config: { type: 'string', echoes: 'config', stored: ({ props }) => props.config },
  },

  check({ inputs = [] }, report) {
    for (const [index, input] of inputs.entries()) {
      const fault = input.type === 'Number' && misfit('number', input.default ?? null);
      if (fault) report(['inputs', index, 'default'], `The default of a Number input ${fault}.`);
    }
  },

  software: {
    softwareConfig: ({ props }) => ({
      group: props.group,
      config: props.config ?? null,
      ...interfaceOf(props),
    }),
  },
});
