import { fromPlain } from '../../src/document/index.ts';
import { scaleStack, signalResource } from '../../src/operations/index.ts';

export const ref = (name) => ({ get_resource: name });

export const policy = (scaling_adjustment, more = {}) => ({
  type: 'OS::Heat::ScalingPolicy',
  properties: {
    auto_scaling_group_id: ref('group'),
    adjustment_type: 'change_in_capacity',
    scaling_adjustment,
    ...more,
  },
});

/** What `hearth signal` does. */
export function signal(world, stack, resource, body = null) {
  return world.command(async (session) => {
    await signalResource(session, stack, resource, fromPlain(body));
    await scaleStack(session, stack, {});
  });
}
