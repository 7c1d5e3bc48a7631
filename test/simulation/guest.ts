import { dict, Failure } from '../../src/document/index.ts';
import { unlessMissing } from '../../src/openstack/index.ts';
import { signalResource } from '../../src/operations/index.ts';
import type { World } from '../support/world.ts';

const LISTENER = 'http://hearth.invalid';

const ANSWERS = {
  'OS::Heat::WaitCondition': async (world: World, stack: string, handle: string) =>
    signalResource(await world.session(), stack, handle, dict({ id: 'guest', data: 'ready' })),

  'AWS::CloudFormation::WaitCondition': async (world: World, stack: string, handle: string) => {
    const report = { Status: 'SUCCESS', Reason: 'up', UniqueId: 'guest', Data: 'ready' };
    return signalResource(await world.session(), stack, handle, dict(report));
  },

  async 'OS::Heat::SwiftSignal'({ cloud: { swift } }: World) {
    const body = '{"id": "guest", "data": "ready"}';
    for (const { name } of JSON.parse((await swift.send('GET', [])).data)) {
      const head = await unlessMissing(swift.send('HEAD', [name]));
      if (head?.headers['x-versions-location']) await swift.send('PUT', [name, 'signal'], { body });
    }
  },
};

/** Gives the stack a guest that answers whenever a wait begins. The handle of `x_wait` must be `x_handle`. */
export function withGuest(world: World, stack = 's') {
  world.guests = { urls: { api: LISTENER, cfn: LISTENER } };
  world.onEvent = ({ type, address, action, status }) => {
    if (status !== 'IN_PROGRESS' || action === 'DELETE') return;
    // A guest can be too late, and is then refused.
    ANSWERS[type]?.(world, stack, address.replace(/wait$/, 'handle')).catch((error) => {
      if (!(error instanceof Failure)) throw error;
    });
  };
  return world;
}
