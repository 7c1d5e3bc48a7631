import { Failure } from '../../src/document/index.ts';
import { signalResource } from '../../src/stacks/index.ts';
import type { World } from '../support/world.ts';

const LISTENER = 'http://hearth.invalid';

const ANSWERS = {
  'OS::Heat::WaitCondition': async (world: World) =>
    signalResource(await world.session(), 's', 'handle', { id: 'guest' }),

  'AWS::CloudFormation::WaitCondition': async (world: World) => {
    const report = { Status: 'SUCCESS', Reason: 'up', UniqueId: 'guest', Data: '' };
    return signalResource(await world.session(), 's', 'handle', report);
  },

  async 'OS::Heat::SwiftSignal'({ sandbox, cloud }: World) {
    for (const { id } of sandbox.objects().filter(({ kind }) => kind === 'container')) {
      const isHandle = (await cloud.swift.send('HEAD', [id])).headers['x-versions-location'];
      if (isHandle) await cloud.swift.send('PUT', [id, 'signal'], { body: '{"id": "guest"}' });
    }
  },
};

/** Gives the stack "s" a guest that answers whenever a wait begins. */
export function withGuest(world: World) {
  world.guests = { urls: { api: LISTENER, cfn: LISTENER } };
  world.onEvent = ({ type, action, status }) => {
    if (status !== 'IN_PROGRESS' || action === 'DELETE') return;
    // A guest can be too late, and is then refused.
    ANSWERS[type]?.(world).catch((error) => {
      if (!(error instanceof Failure)) throw error;
    });
  };
  return world;
}
