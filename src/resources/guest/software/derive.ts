import {
  type Dict,
  dict,
  EMPTY_DICT,
  fail,
  isDict,
  isList,
  type Scalar,
  type Value,
} from '../../../document/index.ts';
import type { Context, SoftwareConfig } from '../../kit/index.ts';
import { ensureLogin } from '../transport/domain-user.ts';
import { openSignalObject } from '../transport/signalling.ts';
import type { DeploymentProps } from './schema.ts';

/** The config that one action of one deployment hands to the guest: the source, with every input filled in. */
export async function deriveConfig(
  context: Context,
  props: DeploymentProps,
  source: SoftwareConfig,
  action: string,
): Promise<SoftwareConfig> {
  const { name, id } = context.guests.stack;
  const added = {
    deploy_server_id: props.server,
    deploy_action: action,
    deploy_stack_id: `${name}/${id}`,
    deploy_resource_name: context.resourceName,
    deploy_signal_transport: props.signal_transport,
    ...(await signalInputs(context, props.signal_transport)),
  };
  const inputs = [...filledInputs(source, props), ...Object.entries(added).map(textInput)];
  const values = new Map(inputs.map((input) => [input.get('name'), input.get('value') ?? null]));
  const config = props.input_key === undefined ? source.config : substitute(source.config, values, props);
  return {
    group: source.group,
    config: config ?? '',
    inputs,
    outputs: source.outputs,
    options: source.options,
  };
}

/** The declared inputs, and then the values that none of them takes. */
export function filledInputs({ inputs = [] }: SoftwareConfig, props: DeploymentProps): Dict[] {
  const given = props.input_values ?? EMPTY_DICT;
  const declared = inputs.map((input) => {
    const name = input.get('name') as Scalar;
    const value = given.has(name) ? given.get(name) : input.get('default');
    return new Map([...input, ['value', value ?? null]]);
  });
  const names = new Set(inputs.map((input) => input.get('name')));
  return [...declared, ...[...given].filter(([name]) => !names.has(name)).map(textInput)];
}

function textInput([name, value]: [Scalar, Value]): Dict {
  return dict({ name, type: 'String', value });
}

async function signalInputs(context: Context, transport: string): Promise<Record<string, Value>> {
  switch (transport) {
    case 'CFN_SIGNAL':
      return { deploy_signal_id: context.guests.signedUrl('signal'), deploy_signal_verb: 'POST' };
    case 'TEMP_URL_SIGNAL':
      return { deploy_signal_id: await openSignalObject(context, false), deploy_signal_verb: 'PUT' };
    case 'HEAT_SIGNAL': {
      const { domain_id, ...login } = await ensureLogin(context);
      return Object.fromEntries(Object.entries(login).map(([key, value]) => [`deploy_${key}`, value]));
    }
    default:
      return {};
  }
}

function substitute(data: Value, values: ReadonlyMap<unknown, Value>, props: DeploymentProps): Value {
  if (isList(data)) return data.map((item) => substitute(item, values, props));
  if (!isDict(data)) return data;
  const name = data.size === 1 ? data.get(props.input_key ?? null) : undefined;
  if (typeof name !== 'string') {
    return new Map([...data].map(([key, item]) => [key, substitute(item, values, props)]));
  }
  if (props.input_values_validate === 'STRICT' && !values.has(name)) {
    fail('missing-input', `The config uses the input "${name}", which has no value.`, {
      hint: 'Add it to "input_values".',
    });
  }
  return values.get(name) ?? null;
}
