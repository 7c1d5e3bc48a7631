import { didYouMean, fail, identical, Verbatim } from '../../../document/index.ts';
import {
  type Attribute,
  type Deployment,
  defineResource,
  type ObjectType,
  type SoftwareConfig,
} from '../../kit/index.ts';
import { heatUrlSigner, heatUser } from '../transport/heat-credentials.ts';
import { noteOfHeatObject } from '../transport/heat-objects.ts';
import { publishDeployments } from '../transport/mailboxes.ts';
import { deleteHelpers, refuseZaqar, signalChannels } from '../transport/signalling.ts';
import { filledInputs } from './derive.ts';
import { nameOf, STANDARD_OUTPUTS, takeOutcome } from './outcome.ts';
import { rollOut, sourceConfig } from './rollout.ts';
import { type DeploymentProps, inputFields, plainProperties } from './schema.ts';
import { DEPLOYMENT_TYPES } from './views.ts';

interface Live {
  readonly config: SoftwareConfig | undefined;
  /** Absent until the stack has reached one of the deployment's `actions`. */
  readonly deployment: Deployment | undefined;
}

function output(name: string): Attribute<DeploymentProps, Live, undefined> {
  return {
    type: 'string',
    live({ config, deployment }, { resourceName }) {
      const names = [...STANDARD_OUTPUTS, ...(config?.outputs ?? []).map(nameOf)];
      if (names.includes(name)) return new Verbatim(deployment?.outputValues?.get(name) ?? null);
      if (name === 'show') return null;
      return fail('unknown-attribute', `The config of "${resourceName}" has no output "${name}".`, {
        hint: didYouMean(name, names),
      });
    },
  };
}

function defineDeployment(type: string, doc: string, properties: typeof plainProperties): ObjectType {
  return defineResource<typeof plainProperties, Live>({
    type,
    doc,
    properties,
    read: async (context, { id, props }) => ({
      config: await sourceConfig(context, props),
      deployment: await context.software.deployment(id),
    }),
    attributes: Object.fromEntries(STANDARD_OUTPUTS.map((name) => [name, output(name)])),
    open: { attributes: true },
    otherAttribute: output,
    undeployable: refuseZaqar,

    finish: (context, self) => rollOut(context, self, 'CREATE'),
    update: (context, self) => rollOut(context, self, 'UPDATE'),

    async delete(context, self) {
      if (!context.guests.notes.isUndeployed) await rollOut(context, self, 'DELETE');
      await context.guests.note({ isUndeployed: true });
      await context.software.remove(self.id);
      await publishDeployments(context, self.props.server);
    },
    sweep: deleteHelpers,

    planning: {
      judge(key, before, after, live) {
        const { config } = live ?? {};
        if (key !== 'input_values' || !config) return undefined;
        const old = filledInputs(config, before);
        const moved = filledInputs(config, after).find(
          (input, index) => input.get('replace_on_change') && !identical(input, old[index] ?? null),
        );
        return moved && { effect: 'replace', note: `the input "${nameOf(moved)}" has replace_on_change` };
      },
    },
    adoption: {
      adopt: (_context, _self, { resourceData }) => ({
        notes: noteOfHeatObject(resourceData?.swift_signal_url),
      }),
      credential: ({ props }, heatValues) =>
        props.signal_transport === 'HEAT_SIGNAL'
          ? heatUser(heatValues.resourceData?.user_id, heatValues)
          : heatUrlSigner(undefined, heatValues),
    },
    software: { isDeployment: true },
    guest: { channels: (props) => signalChannels(props, { during: props.actions.map(String) }) },
    signals: {
      signal: (context, { id }, body) => takeOutcome(context, id, body),
      takesSignalsAlways: true,
    },
    power: {
      suspend: (context, self) => rollOut(context, self, 'SUSPEND'),
      resume: (context, self) => rollOut(context, self, 'RESUME'),
    },
  });
}

export const softwareDeployment = defineDeployment(
  DEPLOYMENT_TYPES[0],
  "Applies a software config to a server. The config's outputs are its attributes.",
  plainProperties,
);

export const structuredDeployment = defineDeployment(
  DEPLOYMENT_TYPES[1],
  'Applies a structured config to a server, with its inputs filled in.',
  { ...plainProperties, ...inputFields },
);
