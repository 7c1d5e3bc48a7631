import { type Builder, leftOut, ref } from './builder.ts';

const DEPLOYMENTS = ['Deployment', 'DeploymentGroup', 'Deployments'];

export function software(builder: Builder) {
  const { random } = builder;
  if (!random.often('software', 1)) return;
  builder.add('machine', 'OS::Heat::DeployedServer', {
    software_config_transport: random.fixed.pick('polling', ['POLL_TEMP_URL', 'POLL_SERVER_CFN']),
    metadata: undefined,
  });

  const config = random.pick('config', ['SoftwareConfig', 'StructuredConfig', 'SoftwareComponent']);
  const scripts = { configs: [{ tool: 'script', config: random.pick('component script', ['one', 'two']) }] };
  builder.add('config', `OS::Heat::${config}`, config === 'SoftwareComponent' ? scripts : {});

  const shape = random.pick('deployment', DEPLOYMENTS);
  builder.add(
    'deployment',
    `OS::Heat::${config === 'StructuredConfig' ? 'Structured' : 'Software'}${shape}`,
    {
      config: ref('config'),
      ...(shape === 'Deployment' ? { server: ref('machine') } : { servers: { only: ref('machine') } }),
      signal_transport: 'NO_SIGNAL',
      // What a guest was last given hangs on history, unless every change is applied.
      actions: undefined,
    },
  );
}

/** The names are those that `withGuest` answers to. */
export function waiting(builder: Builder) {
  const { random } = builder;
  if (!random.often('waits', 1)) return;
  const kind = random.pick('waiting', ['native', 'cfn', 'swift', 'update']);
  if (kind === 'native') {
    const signal_transport = random.pick('handle transport', ['TOKEN_SIGNAL', 'CFN_SIGNAL', 'NO_SIGNAL']);
    builder.add('handle', 'OS::Heat::WaitConditionHandle', { signal_transport });
    builder.add('wait', 'OS::Heat::WaitCondition', { handle: ref('handle'), timeout: 600, count: 1 });
  }
  if (kind === 'cfn') {
    builder.add('handle', 'AWS::CloudFormation::WaitConditionHandle');
    builder.add('wait', 'AWS::CloudFormation::WaitCondition', {
      Handle: ref('handle'),
      Timeout: 600,
      Count: 1,
    });
  }
  if (kind === 'swift') {
    builder.add('handle', 'OS::Heat::SwiftSignalHandle');
    builder.add('wait', 'OS::Heat::SwiftSignal', { handle: ref('handle'), timeout: 600, count: 1 });
  }
  if (kind === 'update') builder.add('handle', 'OS::Heat::UpdateWaitConditionHandle');
}

export function access(builder: Builder) {
  if (!builder.random.often('access', 1)) return;
  const AllowedResources = builder.random.pick('allowed', [['user'], ['user', 'access_key']]);
  builder.add('access_policy', 'OS::Heat::AccessPolicy', { AllowedResources });
  builder.add('user', 'AWS::IAM::User', { Policies: [ref('access_policy')], ...leftOut('Path', 'Groups') });
  builder.add('access_key', 'AWS::IAM::AccessKey', { UserName: ref('user') });
}
