import { Failure, fail } from '../document/index.ts';
import {
  type Clock,
  CloudError,
  type Connector,
  type Credentials,
  type Token,
  unlessMissing,
} from '../openstack/index.ts';
import { deleteTrust } from '../operations/index.ts';
import type { Owner, Trust } from '../state/index.ts';
import type { RootStack } from '../store/index.ts';
import { Cache } from './cache.ts';
import type { Caller, Callers } from './callers.ts';
import type { ServiceUser } from './config.ts';

const CACHED_TRUSTS = 500;
const TRUSTS = ['OS-TRUST', 'trusts'];

export const TRUST_STEPS = ['make', 'use', 'delete'] as const;
export type TrustStep = (typeof TRUST_STEPS)[number];

export function ownerFrom({ token }: Caller): Owner {
  const { id, project, user, expiresAt } = token;
  return {
    projectId: project.id,
    userId: user.id,
    userName: user.name,
    token: id,
    tokenExpiresAt: expiresAt,
  };
}

/** Acts for stacks' owners: with their last token while that lasts, and then through a Keystone trust. */
export class Delegation {
  readonly #trustTokens = new Cache<Token>(CACHED_TRUSTS);
  readonly #trusteeId = new Cache<string>(1);

  constructor(
    private readonly connector: () => Promise<Connector>,
    private readonly callers: Callers,
    private readonly clock: Clock,
    private readonly trustee: ServiceUser | undefined,
    private readonly onFailure: (step: TrustStep) => void,
  ) {}

  /**
   * Logs in as the stack's owner.
   * @param trustNow Reads the stack's latest trust, when a token runs out.
   */
  async callerFor(root: RootStack, trustNow: () => Promise<Trust | undefined>): Promise<Caller> {
    const token = (await this.#ownersCaller(root))?.token ?? (await this.#trustToken(root.trust));
    const cloud = (await this.connector()).cloud(token, async () => this.#credentials(await trustNow()));
    return { token, cloud };
  }

  /** Makes a new trust, unless the stack has a valid one from its owner or none can be made. */
  async renew(root: RootStack): Promise<Trust | undefined> {
    const caller = this.trustee && (await this.#ownersCaller(root));
    if (!caller) return undefined;
    const { token, cloud } = caller;
    // A token that comes from a trust may not make another.
    if (token.trustId) return undefined;
    const { trust } = root;
    if (trust?.userId === token.user.id && (await unlessMissing(cloud.keystone.get([...TRUSTS, trust.id]))))
      return undefined;

    const request = {
      trustor_user_id: token.user.id,
      trustee_user_id: await this.#trusteeId.get('', () => this.#findTrustee()),
      project_id: token.project.id,
      impersonation: true,
      roles: token.roles.map((name) => ({ name })),
    };
    const made = await cloud.keystone.post<{ trust: { id: string } }>(TRUSTS, { trust: request });
    return { id: made.trust.id, userId: token.user.id };
  }

  /**
   * Deletes the stack's trust. Only its maker may do that, so if the maker's token is not at hand, the trust
   * itself logs in.
   */
  async revoke(root: RootStack): Promise<void> {
    const { trust, owner } = root;
    if (!trust) return;
    const maker = { ...root, owner: owner?.userId === trust.userId ? owner : undefined };
    await deleteTrust((await this.callerFor(maker, async () => trust)).cloud, trust);
  }

  async #ownersCaller({ owner }: RootStack): Promise<Caller | undefined> {
    if (!owner || owner.tokenExpiresAt <= this.clock.now()) return undefined;
    return this.callers.identify(owner.token).catch((error) => {
      if (error instanceof Failure && !(error instanceof CloudError)) return undefined;
      throw error;
    });
  }

  #trustToken(trust: Trust | undefined): Promise<Token> {
    const credentials = this.#credentials(trust);
    const logIn = async (): Promise<Token> =>
      (await this.connector()).logIn(credentials).catch((error) => {
        const isDead = error instanceof CloudError && [401, 403, 404].includes(error.facts.status ?? 0);
        throw isDead ? this.#refuseWithoutTrust() : error;
      });
    return this.#trustTokens.get(trust?.id ?? '', logIn, ({ renewAt }) => this.clock.now() < renewAt);
  }

  #credentials(trust: Trust | undefined): Credentials {
    if (!trust || !this.trustee) return this.#refuseWithoutTrust();
    return { method: 'password', ...this.trustee, project: undefined, trustId: trust.id };
  }

  async #findTrustee(): Promise<string> {
    const { user, password } = this.trustee as ServiceUser;
    if ('id' in user) return user.id;
    return (await this.connector()).userIdOf({ method: 'password', user, password, project: undefined });
  }

  #refuseWithoutTrust(): never {
    this.onFailure('use');
    return fail(
      'no-delegation',
      "The token of the stack's owner has run out, and the stack has no working trust.",
      {
        hint: 'An update by any member of the project makes a new one.',
      },
    );
  }
}
