import { expect } from 'vitest';
import { toPlain } from '../../../src/document/index.ts';
import { readMetadata } from '../../../src/operations/index.ts';
import { kept, type Probe, type Row, recorded, ref, resource, type Stack } from '../table.ts';

const heat = (type: string, ...rest: [object, object, object]) => kept(`OS::Heat::${type}`, ...rest);
const text = (part: string) => expect.stringContaining(part);

const plain: Stack = {
  title: 'Values and configs',
  rows: {
    none: heat('None', {}, { set: { a: 1 } }, { set: { a: 2 } }),
    value: heat(
      'Value',
      {},
      { set: { value: 1 }, attributes: { value: 1 } },
      { set: { value: 2 }, attributes: { value: 2 } },
    ),
    random: heat(
      'RandomString',
      {},
      { set: { length: 4 }, attributes: { value: expect.stringMatching(/^.{4}$/) } },
      { set: { length: 6 }, attributes: { value: expect.stringMatching(/^.{6}$/) }, replaced: true },
    ),
    delay: heat('Delay', {}, { set: { min_wait: 0.1 } }, { set: { min_wait: 0.2 } }),
    test: heat(
      'TestResource',
      {},
      { set: { value: 'a' }, attributes: { output: 'a' } },
      { set: { value: 'b' }, attributes: { output: 'b' } },
    ),
    script: heat(
      'SoftwareConfig',
      {},
      { set: { config: 'one' }, attributes: { config: 'one' } },
      { set: { config: 'two' }, attributes: { config: 'two' }, replaced: true },
    ),
    cloud: heat(
      'CloudConfig',
      {},
      { set: { cloud_config: { a: 1 } }, attributes: { config: text('a: 1') } },
      { set: { cloud_config: { a: 2 } }, attributes: { config: text('a: 2') }, replaced: true },
    ),
    mime: heat(
      'MultipartMime',
      { parts: [{ config: ref('script') }] },
      { attributes: { config: text('one') } },
      { attributes: { config: text('two') }, replaced: true },
    ),
    policy: heat(
      'AccessPolicy',
      {},
      { set: { AllowedResources: ['value'] } },
      { set: { AllowedResources: ['none'] }, replaced: true },
    ),
    user: kept('AWS::IAM::User', {}, {}, { set: { Policies: [ref('policy')] }, replaced: true }),
    key: kept(
      'AWS::IAM::AccessKey',
      { UserName: ref('user') },
      { attributes: { UserName: text('user') } },
      { replaced: true },
    ),
  },
};

const ready = (attribute: string) => ({ attributes: { [attribute]: '{"guest": "ready"}' } });

const waiting: Stack = {
  title: 'Waiting',
  rows: {
    handle: heat(
      'WaitConditionHandle',
      {},
      { attributes: { curl_cli: text('curl') } },
      { set: { signal_transport: 'CFN_SIGNAL' }, replaced: true },
    ),
    wait: heat('WaitCondition', { handle: ref('handle'), timeout: 120 }, ready('data'), {
      ...ready('data'),
      replaced: true,
    }),
    cfn_handle: kept('AWS::CloudFormation::WaitConditionHandle', {}, {}, {}),
    cfn_wait: kept(
      'AWS::CloudFormation::WaitCondition',
      { Handle: ref('cfn_handle') },
      { set: { Timeout: 120 }, ...ready('Data') },
      { set: { Timeout: 180 }, ...ready('Data'), replaced: true },
    ),
    swift_handle: heat('SwiftSignalHandle', {}, { attributes: { endpoint: text('temp_url_sig') } }, {}),
    swift_wait: heat(
      'SwiftSignal',
      { handle: ref('swift_handle') },
      { set: { timeout: 120 }, ...ready('data') },
      { set: { timeout: 180 }, replaced: true },
    ),
    update_handle: { ...heat('UpdateWaitConditionHandle', {}, {}, { replaced: true }), restless: true },
  },
};

/** What the guest of `machine` would be given under this name. */
const deployed = (name: string) => async (probe: Probe) => {
  if (!(await recorded(probe))) return undefined;
  const { deployments } = toPlain(
    await readMetadata(await probe.world.session(), probe.stackName, 'machine', true),
  );
  return deployments.find((config) => config.name === name);
};

const deployment = (type: string, config: string, target: object, shown: (word: string) => object): Row => ({
  type: `OS::Heat::${type}`,
  base: { ...target, config: ref(config), name: type, signal_transport: 'NO_SIGNAL' },
  read: deployed(type),
  steps: [
    { set: { input_values: { word: 'one' } }, shows: shown('one') },
    { set: { input_values: { word: 'two' } }, shows: shown('two') },
  ],
});
const asInput = (value: string) => ({
  inputs: expect.arrayContaining([expect.objectContaining({ name: 'word', value })]),
});
const inConfig = (word: string) => ({ config: { word } });
const [ONE, GROUP] = [{ server: ref('machine') }, { servers: { only: ref('machine') } }];

const deploying: Stack = {
  title: 'Deployments',
  rows: {
    machine: heat(
      'DeployedServer',
      { software_config_transport: 'POLL_TEMP_URL' },
      { set: { name: 'one' }, attributes: { name: 'one' } },
      { set: { name: 'two' }, attributes: { name: 'two' } },
    ),
    structure: heat(
      'StructuredConfig',
      { config: { word: { get_input: 'word' } } },
      {},
      { set: { group: 'other' }, replaced: true },
    ),
    component: heat(
      'SoftwareComponent',
      {},
      { set: { configs: [{ tool: 'script', config: 'one' }] } },
      { set: { configs: [{ tool: 'script', config: 'two' }] }, replaced: true },
    ),
    single: deployment('SoftwareDeployment', 'component', ONE, asInput),
    group: deployment('SoftwareDeploymentGroup', 'component', GROUP, asInput),
    structured: deployment('StructuredDeployment', 'structure', ONE, inConfig),
    structured_group: deployment('StructuredDeploymentGroup', 'structure', GROUP, inConfig),
  },
};

const CELL = {
  parameters: { name: { type: 'string' } },
  resources: { net: resource('OS::Neutron::Net', { name: { get_param: 'name' } }) },
};

/** A row whose members are networks or servers with names that begin as its own does. */
function nesting(
  type: string,
  name: string,
  base: object,
  sizes: [object, number][],
  kind = 'networks',
): Row {
  const [first, second] = sizes.map(([set, count]) => ({ set, shows: { count } }));
  return {
    type,
    base,
    async read({ cloud }) {
      const all = await cloud[kind === 'networks' ? 'network' : 'compute'].list<{ name: string }>(
        [kind],
        kind,
      );
      const count = all.filter((one) => one.name.includes(name)).length;
      return count > 0 ? { count } : undefined;
    },
    steps: [first, second],
  };
}

const cell = (name: string) => ({ type: 'cell.yaml', properties: { name } });
const LAUNCH = { ImageId: 'cirros', InstanceType: 'm1.nano' };
const launching = { AvailabilityZones: ['nova'], LaunchConfigurationName: ref('launch') };

const nested: Stack = {
  title: 'Nest',
  files: { 'cell.yaml': CELL },
  rows: {
    stack: nesting('OS::Heat::Stack', 'in-stack', { template: { get_file: 'cell.yaml' } }, [
      [{ parameters: { name: 'in-stack-1' } }, 1],
      [{ parameters: { name: 'in-stack-2' } }, 1],
    ]),
    cfn: nesting('AWS::CloudFormation::Stack', 'in-cfn', { TemplateURL: 'cell.yaml' }, [
      [{ Parameters: { name: 'in-cfn-1' } }, 1],
      [{ Parameters: { name: 'in-cfn-2' } }, 1],
    ]),
    group: nesting('OS::Heat::ResourceGroup', 'in-group', { resource_def: cell('in-group') }, [
      [{ count: 1 }, 1],
      [{ count: 2 }, 2],
    ]),
    chain: nesting('OS::Heat::ResourceChain', 'in-chain', { resource_properties: { name: 'in-chain' } }, [
      [{ resources: ['cell.yaml'] }, 1],
      [{ resources: ['cell.yaml', 'cell.yaml'] }, 2],
    ]),
    scaled: nesting('OS::Heat::AutoScalingGroup', 'in-scaled', { resource: cell('in-scaled'), max_size: 3 }, [
      [{ min_size: 1 }, 1],
      [{ min_size: 2 }, 2],
    ]),
    policy: heat(
      'ScalingPolicy',
      { auto_scaling_group_id: ref('scaled'), adjustment_type: 'change_in_capacity' },
      { set: { scaling_adjustment: 1 }, attributes: { alarm_url: text('/signal/') } },
      { set: { scaling_adjustment: 2 } },
    ),
    launch: kept(
      'AWS::AutoScaling::LaunchConfiguration',
      LAUNCH,
      {},
      { set: { UserData: 'two' }, replaced: true },
    ),
    elastic: nesting(
      'AWS::AutoScaling::AutoScalingGroup',
      '-elastic-',
      { ...launching, MaxSize: 2, VPCZoneIdentifier: ['private-subnet'] },
      [
        [{ MinSize: 1 }, 1],
        [{ MinSize: 2 }, 2],
      ],
      'servers',
    ),
    aws_policy: kept(
      'AWS::AutoScaling::ScalingPolicy',
      { AutoScalingGroupName: ref('elastic'), AdjustmentType: 'ChangeInCapacity' },
      { set: { ScalingAdjustment: 1 }, attributes: { AlarmUrl: text('/signal/') } },
      { set: { ScalingAdjustment: 2 } },
    ),
  },
};

/** Its servers name no network, so it is deployed where there is only one to choose. */
const fixedSize: Stack = {
  title: 'Pool',
  admin: true,
  fixtures: { launch: resource('AWS::AutoScaling::LaunchConfiguration', LAUNCH) },
  rows: {
    fixed: nesting(
      'OS::Heat::InstanceGroup',
      '-fixed-',
      launching,
      [
        [{ Size: 1 }, 1],
        [{ Size: 2 }, 2],
      ],
      'servers',
    ),
  },
};

export const stacks = [plain, waiting, deploying, nested, fixedSize];
