import { custom, describeResource, oneOf, p, type ResourceType, range } from '../kit/index.ts';
import { checkSizes, isSet } from './checks.ts';
import { keyAndValue } from './common.ts';

const autoScalingGroup = describeResource({
  type: 'AWS::AutoScaling::AutoScalingGroup',
  doc: 'A group of like instances that grows and shrinks between two sizes.',
  properties: {
    AvailabilityZones: p.list({ required: true }),
    LaunchConfigurationName: p.string({ onChange: 'update' }),
    InstanceId: p.string({ constraints: [custom('nova.server')] }),
    MaxSize: p.integer({ required: true, onChange: 'update' }),
    MinSize: p.integer({ required: true, onChange: 'update' }),
    Cooldown: p.integer({ onChange: 'update' }),
    DesiredCapacity: p.integer({ onChange: 'update' }),
    HealthCheckGracePeriod: p.integer({ unimplemented: true }),
    HealthCheckType: p.string({ constraints: [oneOf('EC2', 'ELB')], unimplemented: true }),
    LoadBalancerNames: p.list(),
    VPCZoneIdentifier: p.listOf(p.string()),
    Tags: p.listOf(keyAndValue),
  },
  updatePolicy: {
    AutoScalingRollingUpdate: p.record({
      MinInstancesInService: p.integer({ default: 0 }),
      MaxBatchSize: p.integer({ default: 1 }),
      PauseTime: p.string({ default: 'PT0S' }),
    }),
  },
  attributes: { InstanceList: { type: 'string' } },
  check(props, report) {
    checkSizes(props, ['MinSize', 'DesiredCapacity', 'MaxSize'], report);
    const { InstanceId, LaunchConfigurationName, VPCZoneIdentifier = [] } = props;
    if ((isSet(InstanceId) && isSet(LaunchConfigurationName)) || (!InstanceId && !LaunchConfigurationName)) {
      report([], 'Give exactly one of "InstanceId" and "LaunchConfigurationName".');
    }
    if (VPCZoneIdentifier.length > 1) report(['VPCZoneIdentifier'], 'A group can use only one subnet.');
  },
});

const scalingPolicy = describeResource({
  type: 'AWS::AutoScaling::ScalingPolicy',
  doc: "A change to a group's size, made each time that it is signalled.",
  properties: {
    AutoScalingGroupName: p.string({ required: true }),
    ScalingAdjustment: p.integer({ required: true, onChange: 'update' }),
    AdjustmentType: p.string({
      required: true,
      onChange: 'update',
      constraints: [oneOf('ChangeInCapacity', 'ExactCapacity', 'PercentChangeInCapacity')],
    }),
    Cooldown: p.integer({ onChange: 'update' }),
    MinAdjustmentStep: p.integer({ onChange: 'update', constraints: [range(0)] }),
  },
  attributes: { AlarmUrl: { type: 'string', secret: true } },
  check({ AdjustmentType: type, MinAdjustmentStep: step }, report) {
    if (isSet(step) && isSet(type) && type !== 'PercentChangeInCapacity') {
      report(['MinAdjustmentStep'], '"MinAdjustmentStep" applies only to a change by percent.');
    }
  },
});

const instanceGroup = describeResource({
  type: 'OS::Heat::InstanceGroup',
  doc: 'A fixed number of instances with one launch configuration.',
  properties: {
    AvailabilityZones: p.list({ required: true }),
    LaunchConfigurationName: p.string({ required: true, onChange: 'update' }),
    Size: p.integer({ required: true, onChange: 'update' }),
    LoadBalancerNames: p.list(),
    Tags: p.listOf(keyAndValue),
  },
  updatePolicy: {
    RollingUpdate: p.record({
      MinInstancesInService: p.integer({ default: 0 }),
      MaxBatchSize: p.integer({ default: 1 }),
      PauseTime: p.string({ default: 'PT0S' }),
    }),
  },
  attributes: { InstanceList: { type: 'string' } },
});

export const types: readonly ResourceType[] = [autoScalingGroup, scalingPolicy, instanceGroup];
