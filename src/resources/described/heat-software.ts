import { configGroup, configInterface } from '../heat/software-config.ts';
import { describeResource, length, oneOf, p, type ResourceType, range } from '../kit/index.ts';
import { isSet } from './checks.ts';

const pacing = p.record({
  max_batch_size: p.integer({ default: 1, constraints: [range(1)] }),
  pause_time: p.number({ default: 0, constraints: [range(0)] }),
});

const deploymentFields = {
  config: p.string({ onChange: 'update' }),
  input_values: p.map({ onChange: 'update' }),
  actions: p.list({
    default: ['CREATE', 'UPDATE'],
    onChange: 'update',
    constraints: [oneOf('CREATE', 'UPDATE', 'DELETE', 'SUSPEND', 'RESUME')],
  }),
  name: p.string({ onChange: 'update' }),
  signal_transport: p.string({
    default: 'CFN_SIGNAL',
    constraints: [oneOf('CFN_SIGNAL', 'TEMP_URL_SIGNAL', 'HEAT_SIGNAL', 'NO_SIGNAL', 'ZAQAR_SIGNAL')],
  }),
};

const inputFields = {
  input_key: p.string({ default: 'get_input' }),
  input_values_validate: p.string({ default: 'LAX', constraints: [oneOf('LAX', 'STRICT')] }),
};

const deploymentAttributes = {
  deploy_stdout: { type: 'string' },
  deploy_stderr: { type: 'string' },
  deploy_status_code: { type: 'string' },
} as const;

const groupAttributes = {
  deploy_stdouts: { type: 'map' },
  deploy_stderrs: { type: 'map' },
  deploy_status_codes: { type: 'map' },
} as const;

const structuredConfig = describeResource({
  type: 'OS::Heat::StructuredConfig',
  doc: 'A software config that is a map rather than text.',
  properties: {
    group: configGroup,
    config: p.map(),
    ...configInterface,
  },
  attributes: { config: { type: 'string' } },
});

const softwareComponent = describeResource({
  type: 'OS::Heat::SoftwareComponent',
  doc: 'A software config with a different script for each action.',
  properties: {
    configs: p.listOf(
      p.record({
        actions: p.listOf(p.string(), { default: ['CREATE', 'UPDATE'], constraints: [length(1)] }),
        config: p.string(),
        tool: p.string({ required: true }),
      }),
      { required: true, constraints: [length(1)] },
    ),
    ...configInterface,
  },
  attributes: { config: { type: 'string' } },
  check({ configs }, report) {
    const taken = new Set<string>();
    for (const [index, { actions }] of configs.entries()) {
      if (actions.some((action) => isSet(action) && taken.has(action))) {
        report(['configs', index, 'actions'], 'An action can have only one config.');
      }
      for (const action of actions) taken.add(action);
    }
  },
});

const softwareDeployment = describeResource({
  type: 'OS::Heat::SoftwareDeployment',
  doc: "Applies a software config to a server. The config's outputs are its attributes.",
  properties: {
    server: p.string({ required: true }),
    ...deploymentFields,
  },
  attributes: deploymentAttributes,
  open: { attributes: true },
});

const structuredDeployment = describeResource({
  type: 'OS::Heat::StructuredDeployment',
  doc: 'Applies a structured config to a server, with its inputs filled in.',
  properties: {
    server: p.string({ required: true }),
    ...deploymentFields,
    ...inputFields,
  },
  attributes: deploymentAttributes,
  open: { attributes: true },
});

const softwareDeploymentGroup = describeResource({
  type: 'OS::Heat::SoftwareDeploymentGroup',
  doc: 'Applies one software config to several servers.',
  properties: {
    servers: p.map({ required: true, onChange: 'update' }),
    ...deploymentFields,
  },
  updatePolicy: {
    rolling_update: pacing,
    batch_create: pacing,
  },
  attributes: groupAttributes,
  open: { attributes: true },
});

const structuredDeploymentGroup = describeResource({
  type: 'OS::Heat::StructuredDeploymentGroup',
  doc: 'Applies one structured config to several servers.',
  properties: {
    servers: p.map({ required: true, onChange: 'update' }),
    ...deploymentFields,
    ...inputFields,
  },
  updatePolicy: {
    rolling_update: pacing,
    batch_create: pacing,
  },
  attributes: groupAttributes,
  open: { attributes: true },
});

const deployedServer = describeResource({
  type: 'OS::Heat::DeployedServer',
  doc: 'Lets software be deployed to a machine that the stack did not create.',
  properties: {
    name: p.string({ onChange: 'update' }),
    metadata: p.map({ onChange: 'update', support: 'deprecated' }),
    software_config_transport: p.string({
      default: 'POLL_SERVER_CFN',
      onChange: 'update',
      constraints: [oneOf('POLL_SERVER_CFN', 'POLL_SERVER_HEAT', 'POLL_TEMP_URL', 'ZAQAR_MESSAGE')],
    }),
    deployment_swift_data: p.record(
      { container: p.string({ constraints: [length(1)] }), object: p.string({ constraints: [length(1)] }) },
      { default: {}, onChange: 'update' },
    ),
  },
  attributes: {
    name: { type: 'string' },
    os_collect_config: { type: 'map', secret: true },
  },
});

const softwareDeployments: ResourceType = {
  ...softwareDeploymentGroup,
  type: 'OS::Heat::SoftwareDeployments',
  doc: 'The old name of OS::Heat::SoftwareDeploymentGroup.',
  support: 'hidden',
};

const structuredDeployments: ResourceType = {
  ...structuredDeploymentGroup,
  type: 'OS::Heat::StructuredDeployments',
  doc: 'The old name of OS::Heat::StructuredDeploymentGroup.',
  support: 'hidden',
};

export const types: readonly ResourceType[] = [
  structuredConfig,
  softwareComponent,
  softwareDeployment,
  structuredDeployment,
  softwareDeploymentGroup,
  structuredDeploymentGroup,
  deployedServer,
  softwareDeployments,
  structuredDeployments,
];
