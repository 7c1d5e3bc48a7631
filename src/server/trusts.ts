import { Locks } from '../engine/index.ts';
import type { RootStack } from '../store/index.ts';
import type { ServiceCore } from './core.ts';
import type { TrustStep } from './delegation.ts';

/**
 * Keeps each stack's trust in step with its owner. A stack works without one for as long as its owner's
 * token does, so nothing here ever fails a job.
 */
export class Trusts {
  readonly #locks = new Locks();

  constructor(private readonly service: ServiceCore) {}

  /** Makes a new trust if the stack has no valid one from its owner, and then deletes the old one. */
  renew({ record }: RootStack): Promise<void> {
    const { stateReader, delegation, jobs } = this.service;
    return this.#inTurn(record.id, 'make', async () => {
      const root = await stateReader.stack(record.id);
      const trust = root && (await delegation.renew(root));
      if (!root || !trust) return;
      await jobs.saveTrust(record.id, trust);
      await delegation.revoke(root);
    });
  }

  /**
   * Deletes a stack's trust.
   * @param root The stack as it last was, in case it is no longer stored.
   */
  revoke(root: RootStack): Promise<void> {
    const { stateReader, delegation } = this.service;
    const { id } = root.record;
    return this.#inTurn(id, 'delete', async () => delegation.revoke((await stateReader.stack(id)) ?? root));
  }

  /** Resolves once every change of a trust that was begun has ended. */
  settled(): Promise<void> {
    return this.#locks.settled();
  }

  #inTurn(stackId: string, step: TrustStep, change: () => Promise<void>): Promise<void> {
    return this.#locks.hold(stackId, () =>
      change().catch(({ message: reason }: Error) => {
        this.service.log.warn({ stackId, reason }, 'A trust could not be made or deleted.');
        this.service.trustFailed(step);
      }),
    );
  }
}
