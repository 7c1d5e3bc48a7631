import { oneOf, type Props, p } from '../../kit/index.ts';

export const deploymentFields = {
  config: p.string({
    onChange: 'update',
    doc: 'The id of the software config to apply.',
    changeExceptions: 'The guest applies the new config, if actions has UPDATE.',
  }),
  input_values: p.dict({
    onChange: 'update',
    doc: "Values for the config's inputs.",
    changeExceptions:
      'The guest applies the config again, if actions has UPDATE. An input with replace_on_change replaces the deployment.',
  }),
  actions: p.list({
    default: ['CREATE', 'UPDATE'],
    onChange: 'update',
    constraints: [oneOf('CREATE', 'UPDATE', 'DELETE', 'SUSPEND', 'RESUME')],
    doc: 'When to apply it. A component says so itself.',
  }),
  name: p.string({ onChange: 'update', doc: "The guest applies a server's configs in order of name." }),
  signal_transport: p.string({
    default: 'CFN_SIGNAL',
    constraints: [oneOf('CFN_SIGNAL', 'TEMP_URL_SIGNAL', 'HEAT_SIGNAL', 'NO_SIGNAL', 'ZAQAR_SIGNAL')],
    doc: 'How the guest reports the outcome.',
  }),
};

export const inputFields = {
  input_key: p.string({
    default: 'get_input',
    doc: 'The key that marks the place of an input in the config.',
  }),
  input_values_validate: p.string({
    default: 'LAX',
    constraints: [oneOf('LAX', 'STRICT')],
    doc: 'Whether an input that has no value is null, or an error.',
  }),
};

export const plainProperties = { server: p.string({ required: true }), ...deploymentFields };

export type DeploymentProps = Props<typeof plainProperties> & Partial<Props<typeof inputFields>>;
