import { blockDeviceMappings, checkBlockDevices } from '../aws/index.ts';
import { custom, defineResource, keyAndValue, type Property, p } from '../kit/index.ts';

/**
 * A name that is checked only when a member uses it, since templates also use a launch configuration just
 * to hold metadata.
 */
function expecting(kind: string): Property<string | undefined> {
  return p.string({ expects: kind, constraints: [custom(kind)] });
}

export const sourceInstance = p.string({
  constraints: [custom('nova.server')],
  undeployable: 'Name the image and the flavor in a launch configuration instead.',
});

export const launchConfiguration = defineResource({
  type: 'AWS::AutoScaling::LaunchConfiguration',
  doc: 'How the instances of a group are launched.',
  properties: {
    ImageId: expecting('glance.image'),
    InstanceType: expecting('nova.flavor'),
    InstanceId: sourceInstance,
    KeyName: expecting('nova.keypair'),
    UserData: p.string(),
    SecurityGroups: p.list(),
    KernelId: p.string({ unimplemented: true }),
    RamDiskId: p.string({ unimplemented: true }),
    BlockDeviceMappings: blockDeviceMappings,
    NovaSchedulerHints: p.listOf(keyAndValue),
  },
  check({ InstanceId, ImageId, InstanceType, BlockDeviceMappings }, report) {
    checkBlockDevices(BlockDeviceMappings, report);
    if (!InstanceId && !(ImageId && InstanceType)) {
      report([], 'Give either "InstanceId", or both "ImageId" and "InstanceType".');
    }
  },

  naming: { reference: (_self, context) => context.physicalName() },
});
