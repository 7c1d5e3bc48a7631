import type { RootStack } from '../store/index.ts';
import type { ServiceCore } from './core.ts';
import type { TrustStep } from './delegation.ts';

/**
 * Keeps each stack's trust in step with its owner. A stack works without one for as long as its owner's
 * token does, so nothing here ever fails a job.
 */
export class Trusts {
  /** The last change that was begun, by stack. */
  readonly #changes = new Map<string, Promise<void>>();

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
  async settled(): Promise<void> {
    await Promise.all(this.#changes.values());
  }

  #inTurn(stackId: string, step: TrustStep, change: () => Promise<void>): Promise<void> {
    const done = (this.#changes.get(stackId) ?? Promise.resolve())
      .then(change)
      .catch(({ message: reason }: Error) => {
        this.service.log.warn({ stackId, reason }, 'A trust could not be made or deleted.');
        this.service.trustFailed(step);
      })
      .finally(() => this.#changes.get(stackId) === done && this.#changes.delete(stackId));
    this.#changes.set(stackId, done);
    return done;
  }
}
