import { type Dict, fail, fromPlain } from '../../../document/index.ts';
import { configGroup, configInterface, inputFields, interfaceOf } from '../../heat/software-config.ts';
import {
  defineResource,
  isSet,
  length,
  normaliseFields,
  p,
  type SoftwareConfig,
  toProps,
} from '../../kit/index.ts';

export const COMPONENT_GROUP = 'component';

const apiFields = {
  group: configGroup,
  config: p.any(),
  ...configInterface,
  // An API client that derives a config itself gives each input's value.
  inputs: p.listOf(p.record({ ...inputFields, replace_on_change: p.boolean(), value: p.any() })),
};

/** A config as a client of the API gives it. */
export function readConfig(body: Dict): SoftwareConfig {
  const given = [...body].filter(([key]) => Object.hasOwn(apiFields, String(key)));
  const { values, problems } = normaliseFields(apiFields, new Map(given));
  if (problems.length > 0) fail('bad-request', problems.map(({ message }) => message).join('\n'));
  const { group, config = null, options } = toProps(apiFields, values);
  const listOf = (key: string): Dict[] => (values.get(key) ?? []) as Dict[];
  return { group, config, inputs: listOf('inputs'), outputs: listOf('outputs'), options };
}

export const structuredConfig = defineResource({
  type: 'OS::Heat::StructuredConfig',
  doc: 'A software config that is a map rather than text.',
  properties: { group: configGroup, config: p.dict(), ...configInterface },
  attributes: { config: { type: 'string', echoes: 'config', stored: ({ props }) => props.config } },

  software: {
    softwareConfig: ({ props }) => ({
      group: props.group,
      config: props.config ?? null,
      ...interfaceOf(props),
    }),
  },
});

export const softwareComponent = defineResource({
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
  attributes: { config: { type: 'string', doc: 'Always null, as in Heat.', stored: () => null } },
  check({ configs }, report) {
    const taken = new Set<string>();
    for (const [index, { actions }] of configs.entries()) {
      if (actions.some((action) => isSet(action) && taken.has(action))) {
        report(['configs', index, 'actions'], 'An action can have only one config.');
      }
      for (const action of actions) taken.add(action);
    }
  },

  software: {
    softwareConfig: ({ props }) => ({
      group: COMPONENT_GROUP,
      config: fromPlain({ configs: props.configs }),
      ...interfaceOf(props),
    }),
  },
});
