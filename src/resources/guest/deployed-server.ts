import { type Context, defineResource, type Instance, length, oneOf, type Props, p } from '../kit/index.ts';
import {
  adoptCollector,
  collectedMetadata,
  collectingChannels,
  collectorCredential,
  collectorSettings,
  mailboxClaims,
  publishMetadata,
  refuseZaqarQueue,
  startCollecting,
  stopCollecting,
  warnOfIdleSwiftData,
} from './transport/collecting.ts';

const LINGERS =
  'What the earlier transport made stays until the server goes, so that the guest can learn of the change.';

/** The properties that set up a guest's agent, shared with `OS::Nova::Server`. */
export const collectingFields = {
  software_config_transport: p.string({
    default: 'POLL_SERVER_CFN',
    onChange: 'update',
    constraints: [oneOf('POLL_SERVER_CFN', 'POLL_SERVER_HEAT', 'POLL_TEMP_URL', 'ZAQAR_MESSAGE')],
    history: LINGERS,
    doc: "How the guest's agent fetches its software deployments.",
  }),
  deployment_swift_data: p.record(
    {
      container: p.string({ constraints: [length(1)], doc: 'The name of the container.' }),
      object: p.string({ constraints: [length(1)], doc: 'The name of the object.' }),
    },
    {
      default: {},
      onChange: 'update',
      history: LINGERS,
      doc: 'Where in Swift the transport POLL_TEMP_URL puts the deployments.',
    },
  ),
};

const properties = {
  name: p.string({ onChange: 'update', doc: 'Generated if absent.' }),
  metadata: p.map({ onChange: 'update', support: 'deprecated', doc: 'It has no effect, as in Heat.' }),
  ...collectingFields,
};

async function connect(context: Context, { id, props }: Instance<Props<typeof properties>>): Promise<void> {
  await startCollecting(context, props, []);
  await publishMetadata(context, id);
}

export const deployedServer = defineResource({
  type: 'OS::Heat::DeployedServer',
  doc: 'Lets software be deployed to a machine that the stack did not create.',
  properties,
  read: async (context, { props }) => ({ name: props.name || context.physicalName() }),
  attributes: {
    name: { type: 'string', changesWith: ['name'], live: ({ name }) => name },
    os_collect_config: {
      type: 'map',
      secret: true,
      doc: "The settings to give the machine's agent.",
      changesWith: ['software_config_transport', 'deployment_swift_data'],
      live: (_live, context) => collectorSettings(context),
    },
  },
  check(props, _report, _given, warn) {
    warnOfIdleSwiftData(props, warn);
    if (props.metadata)
      warn(['metadata'], '"metadata" has no effect.', "Use the resource's own metadata section.");
  },
  undeployable: refuseZaqarQueue,

  finish: connect,
  update: connect,
  sweep: stopCollecting,

  planning: { claims: mailboxClaims },
  adoption: {
    adopt: (_context, { props }, heatValues) => adoptCollector(props, heatValues),
    credential: ({ props }, heatValues) => collectorCredential(props, heatValues),
  },
  guest: {
    channels: collectingChannels,
    metadata: (context, { id }) => collectedMetadata(context, id),
    publish: (context, { id }) => publishMetadata(context, id),
  },
});
