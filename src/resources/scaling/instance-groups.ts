import { containsUnknown, dict, fail, isList, toText, UNKNOWN, type Value } from '../../document/index.ts';
import {
  type Evaluated,
  mergeSecrecy,
  type Secrecy,
  secrecyAt,
  secrecyOfParts,
} from '../../template/index.ts';
import { listOver } from '../heat/members.ts';
import { readUpdatePolicy } from '../heat/resource-group/batches.ts';
import {
  checkSizes,
  defineNested,
  isSet,
  keyAndValue,
  type Nest,
  type NestedView,
  type NestingRequest,
  oneOf,
  type Props,
  p,
} from '../kit/index.ts';
import { type Capacity, scalingBy, startCooldown } from './capacity.ts';
import { membersOf, nestGroup } from './group.ts';
import type { GroupState, RollingUpdate } from './group-state.ts';
import { launchConfiguration, sourceInstance } from './launch-configuration.ts';

/**
 * The type of a member. The stock environment maps it to AWS::EC2::Instance, and a user's may map either
 * name.
 */
const MEMBER_TYPE = 'OS::Heat::ScaledResource';

const DURATION = /^PT(?:(\d+)H)?(?:(\d+)M)?(?:(\d+)S)?$/;

const rollingUpdate = p.record({
  MinInstancesInService: p.integer({ default: 0 }),
  MaxBatchSize: p.integer({ default: 1 }),
  PauseTime: p.string({ default: 'PT0S' }),
});

const shared = {
  AvailabilityZones: p.list({ required: true, doc: 'As in Heat, Nova chooses the zone all the same.' }),
  LoadBalancerNames: p.list({
    undeployable: 'Use an OS::Heat::AutoScalingGroup whose members each hold an OS::Octavia::PoolMember.',
  }),
  Tags: p.listOf(keyAndValue, { doc: "The metadata of the group's servers." }),
};

const launching = {
  onChange: 'update',
  history: 'Without a rolling update policy, only new members are launched from it.',
} as const;

const handlers = {
  finish: startCooldown,
  attributes: { InstanceList: { type: 'string', doc: "The members' addresses, with commas between." } },
  reads: { property: 'LaunchConfigurationName', type: launchConfiguration.type },
  attribute: instanceList,
  attributeNames: () => ['InstanceList'],
  group: { passesOn: [] },
} as const;

const fixedProperties = {
  ...shared,
  LaunchConfigurationName: p.string({ ...launching, required: true }),
  Size: p.integer({ required: true, onChange: 'update' }),
};

export const instanceGroup = defineNested<typeof fixedProperties, GroupState>({
  type: 'OS::Heat::InstanceGroup',
  doc: 'A fixed number of instances with one launch configuration.',
  properties: fixedProperties,
  updatePolicy: { RollingUpdate: rollingUpdate },
  ...handlers,
  nest(request) {
    const size = Math.max(0, request.props.Size);
    const capacity = { min: size, max: size, desired: size, cooldown: undefined };
    return nestInstances(request, capacity, 'RollingUpdate', []);
  },
});

const elasticProperties = {
  ...shared,
  LaunchConfigurationName: p.string(launching),
  InstanceId: sourceInstance,
  MaxSize: p.integer({ required: true, onChange: 'update' }),
  MinSize: p.integer({ required: true, onChange: 'update' }),
  Cooldown: p.integer({ onChange: 'update', doc: 'Seconds after a change in which signals do nothing.' }),
  DesiredCapacity: p.integer({
    onChange: 'update',
    history: 'Without it, the group keeps the size that it has.',
    doc: 'The size after any update.',
  }),
  HealthCheckGracePeriod: p.integer({ unimplemented: true }),
  HealthCheckType: p.string({ constraints: [oneOf('EC2', 'ELB')], unimplemented: true }),
  VPCZoneIdentifier: p.listOf(p.string(), { doc: 'The one subnet that the members join.' }),
};

export const awsGroup = defineNested<typeof elasticProperties, GroupState>({
  type: 'AWS::AutoScaling::AutoScalingGroup',
  doc: 'A group of like instances that grows and shrinks between two sizes.',
  properties: elasticProperties,
  updatePolicy: { AutoScalingRollingUpdate: rollingUpdate },
  check(props, report) {
    checkSizes(props, ['MinSize', 'DesiredCapacity', 'MaxSize'], report);
    const { InstanceId, LaunchConfigurationName, MinSize, VPCZoneIdentifier = [] } = props;
    if ((isSet(InstanceId) && isSet(LaunchConfigurationName)) || (!InstanceId && !LaunchConfigurationName)) {
      report([], 'Give exactly one of "InstanceId" and "LaunchConfigurationName".');
    }
    if (MinSize < 0) report(['MinSize'], '"MinSize" must be at least 0.');
    if (VPCZoneIdentifier.length > 1) report(['VPCZoneIdentifier'], 'A group can use only one subnet.');
  },

  ...handlers,
  scaling: scalingBy(capacityOf),
  nest: (request) =>
    nestInstances(request, capacityOf(request.props), 'AutoScalingRollingUpdate', [
      tag('metering.AutoScalingGroupName', request.stackId),
    ]),
});

function capacityOf(props: Props<typeof elasticProperties>): Capacity {
  return { min: props.MinSize, max: props.MaxSize, desired: props.DesiredCapacity, cooldown: props.Cooldown };
}

function nestInstances(
  request: NestingRequest<Props<typeof shared>, GroupState>,
  capacity: Capacity,
  policyName: string,
  ownTags: readonly Value[],
): Nest<GroupState> | undefined {
  const { props, values, sibling: launch, stackId, purpose } = request;
  if (containsUnknown(request.updatePolicy)) return undefined;
  // After a failed update, the launch configuration that the group last used may be out of service.
  if (!launch && purpose !== 'view') {
    if (containsUnknown(values.get('LaunchConfigurationName'))) return undefined;
    fail(
      'not-found',
      '"LaunchConfigurationName" must refer to a launch configuration of the same template.',
      {
        hint: 'Write it with Ref or get_resource.',
      },
    );
  }

  const isMetered = props.Tags?.some(({ Key }) => Key.startsWith('metering.'));
  const tags = [
    ...listIn(values.get('Tags')),
    ...(isMetered ? [] : [tag('metering.groupname', stackId)]),
    ...ownTags,
  ];
  const properties = new Map(launch?.properties).set('Tags', tags);
  const [subnet] = listIn(values.get('VPCZoneIdentifier'));
  if (subnet !== undefined) properties.set('SubnetId', subnet);
  return nestGroup(request, {
    capacity,
    definition: {
      type: MEMBER_TYPE,
      properties,
      metadata: launch?.metadata,
      secrecy: secrecyOfMembers(request),
    },
    rolling: readRolling(request.updatePolicy, policyName),
    remembersLaunches: true,
  });
}

/** Without its launch configuration, nothing tells which parts of a member are secret. */
function secrecyOfMembers({ sibling: launch, secrecy }: NestingRequest<unknown, GroupState>): Secrecy {
  const fromGroup = secrecyOfParts([
    ['Tags', secrecyAt(secrecy, 'Tags')],
    ['SubnetId', secrecyAt(secrecy, 'VPCZoneIdentifier', 0)],
  ]);
  return mergeSecrecy(launch?.secrecy ?? true, secrecyOfParts([['properties', fromGroup]]));
}

function readRolling(written: Value, name: string): RollingUpdate | undefined {
  const policy = readUpdatePolicy({ [name]: rollingUpdate }, written)[name];
  if (!policy) return undefined;
  const [, hours = 0, minutes = 0, seconds = 0] =
    DURATION.exec(policy.PauseTime) ??
    fail('bad-property', `"PauseTime" must be a duration such as PT1M30S, not "${policy.PauseTime}".`);
  return {
    minInService: policy.MinInstancesInService,
    batchSize: Math.max(1, policy.MaxBatchSize),
    pauseSeconds: Number(hours) * 3600 + Number(minutes) * 60 + Number(seconds),
  };
}

function instanceList(
  stack: NestedView,
  name: string,
  _path: readonly Value[],
  state?: GroupState,
): Evaluated {
  if (name === 'show') return { value: null, secret: false };
  if (name !== 'InstanceList') fail('unknown-attribute', `A group of instances has no attribute "${name}".`);
  const { value, secret } = listOver(membersOf(state), (member) => stack.attribute(member, 'PublicIp', []));
  return {
    value: containsUnknown(value) ? UNKNOWN : listIn(value).map(toText).join(',') || null,
    secret: secret !== false,
  };
}

function tag(key: string, value: Value): Value {
  return dict({ Key: key, Value: value });
}

function listIn(value: Value | undefined): readonly Value[] {
  return isList(value) ? value : [];
}
