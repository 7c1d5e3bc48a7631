import { generateStack, type Stack, WITH_DATA } from '../generator.ts';
import { type Change, type Outcome, SandboxStack } from './hearth.ts';
import { fillContainers, type Holding, holdingsOf, rebuiltIn, savedKeyOf } from './holdings.ts';
import type { Trial } from './trial.ts';
import { during, settle, UPSETS, type Upset } from './upsets.ts';

/** An update to `version`, or without one a `down`. */
interface Command {
  readonly version?: Stack;
  readonly allowDataLoss: boolean;
}

/** Nothing that held data disappears unless the plan marked that very object, and an accepted plan completes. */
export function losses(trial: Trial) {
  return SandboxStack.during({ seed: trial.seed }, (stack) => new StackLife(trial, stack).live());
}

/** A stack from its creation to its deletion. Hearth's records give only the names of the cloud's objects. */
class StackLife {
  /** The last version that came up. */
  #applied: Stack | undefined;
  #protection: string | undefined;
  #savedKey: string | undefined;
  /** What was there when a run completed. What a failed run made has never held data. */
  #holdings: Holding[] = [];
  readonly #addresses = new Map<string, string>();
  /** The addresses of the objects that were last applied with `Retain`, by id. */
  readonly #retained = new Map<string, string>();
  /** The volumes that Nova was asked to make and to leave behind. */
  readonly #leftByNova = new Set<string>();

  constructor(
    private readonly trial: Trial,
    private readonly stack: SandboxStack,
  ) {}

  async live() {
    const { trial } = this;
    const updates = trial.happens(0.3) ? 2 : 1;
    const versions = Array.from({ length: updates + 1 }, (_, n) => generateStack(trial.seed, n, WITH_DATA));
    await this.#attempt({ version: versions[0], allowDataLoss: false }, 'nothing');
    if (!this.#applied) return trial.violate('a new stack did not come up');

    for (const next of [...versions.slice(1), undefined]) {
      await this.#changeProtection();
      if (trial.happens(this.#savedKey ? 0.5 : 0.15))
        await this.#repeat(trial.pick(['a colleague', 'stray 404s']));
      await this.#persist({ version: next, allowDataLoss: !next || trial.happens(0.4) });
      if (trial.hasFailed) return;
    }
  }

  async #repeat(upset: Upset) {
    const { errors } = await this.#attempt({ version: this.#applied, allowDataLoss: false }, upset);
    if (errors.length === 0) return;
    if (upset === 'a colleague') this.trial.violate("a colleague's unchanged up failed", errors[0].message);
    else await this.#attempt({ version: this.#applied, allowDataLoss: false }, 'nothing');
  }

  /** As a user would: tries again once an upset is over, and with the flag that a refusal asks for. */
  async #persist(command: Command) {
    const upset = this.trial.pick(UPSETS);
    let { errors } = await this.#attempt(command, upset);
    if (errors.length > 0 && upset !== 'nothing') ({ errors } = await this.#attempt(command, 'nothing'));
    if (errors.some(({ code }) => code === 'data-loss'))
      await this.#attempt({ ...command, allowDataLoss: true }, 'nothing');
  }

  async #changeProtection() {
    const { trial, stack } = this;
    if (this.#protection !== undefined) await stack.protect(this.#protection, false);
    const holders = Object.keys(this.#applied.template.resources).filter((name) =>
      /^(server|standby|volume|key|archive|machines)/.test(name),
    );
    this.#protection = trial.happens(0.3) ? trial.pick(['', ...holders]) : undefined;
    if (this.#protection === undefined) return;
    trial.log.push(`protect "${this.#protection}"`);
    await stack.protect(this.#protection, true);
  }

  async #attempt(command: Command, upset: Upset) {
    const { trial, stack } = this;
    const { world } = stack;
    if (trial.hasFailed) return { errors: [] };
    const { version, allowDataLoss } = command;
    const name = version ? 'up' : 'down';
    trial.log.push(`\n${name} with ${upset}${allowDataLoss ? ', data loss allowed' : ''}`);
    if (version && version !== this.#applied) trial.logStack(version);

    const run = () => (version ? stack.up(version, allowDataLoss) : stack.down());
    const outcome = await during(upset, trial, stack, run);
    const { plan: accepted, errors } = outcome;
    trial.logOutcome(outcome);
    await settle(world);

    const ending = errors.length === 0 ? 'completed' : accepted ? 'failed' : `refused as ${errors[0].code}`;
    trial.meet(`${name} ${ending}`);
    if (!accepted && world.writes.length > 0)
      trial.violate('a refused plan wrote to the cloud', world.writes[0]);
    if (accepted && errors.length > 0 && !this.#excuses(upset) && !this.#asksForTakenAddress(outcome))
      trial.violate(`an accepted ${name} failed as ${errors[0].code}`, errors[0].message);
    await this.#judgeLosses(command, accepted ?? [], errors.length === 0);
    if (errors.length === 0) await (version ? this.#takeStock(version) : this.#judgeRemains());
    return { errors };
  }

  /** Whether the cloud may really refuse: a colleague, for one, cannot delete another user's key pair. */
  #excuses(upset: Upset) {
    return upset === 'a colleague' ? this.#savedKey !== undefined : upset !== 'nothing';
  }

  /** An object that stays keeps an address that it no longer names, so a later version cannot give it to another. */
  #asksForTakenAddress({ plan, errors }: Outcome) {
    const [wanted] = /(?<=address )[\d.]+\d/.exec(errors[0].message) ?? [];
    const port = this.stack.world.sandbox
      .objects()
      .find(
        ({ kind, body }) => kind === 'port' && body.fixed_ips.some(({ ip_address }) => ip_address === wanted),
      );
    const holder = port && (this.#addresses.get(port.id) ?? this.#addresses.get(port.body.device_id));
    const isNamed = JSON.stringify(this.#applied?.template.resources[holder] ?? '').includes(`"${wanted}"`);
    const goes = plan.some(({ resource, action }) => resource === holder && action !== 'update');
    return holder !== undefined && !isNamed && !goes;
  }

  async #judgeLosses({ version, allowDataLoss }: Command, plan: readonly Change[], completed: boolean) {
    const { trial } = this;
    const { world } = this.stack;
    const rebuilt = rebuiltIn(world);
    const resolved = holdingsOf(world, completed ? await savedKeyOf(world) : this.#savedKey);
    const isGone = ({ content }: Holding) => !resolved.some((one) => one.content === content);
    const lost = this.#holdings.filter((holding) => isGone(holding) || rebuilt.includes(holding.id));
    this.#holdings = this.#holdings.filter((holding) => !isGone(holding));

    for (const holding of lost) {
      const { what, id } = holding;
      const address = this.#addresses.get(id);
      const thing = address ? what : `${what} that Nova made`;
      const fate = isGone(holding) ? 'lost' : 'rebuilt';
      const report = (cause: string) => trial.violate(`${cause} ${thing} was ${fate}`, address ?? id);
      trial.meet(`${thing} ${fate}`);
      if (!isMarked(holding, plan)) report('an unmarked');
      if (!allowDataLoss && what !== 'root disk') report('without the flag, a');
      if (this.#isProtected(address)) report('a protected');
      if (isGone(holding) && this.#isRetained(id, version)) report('a retained');
    }
  }

  #isProtected(address: string | undefined) {
    const protection = this.#protection;
    return protection === '' || (protection !== undefined && `${address}/`.startsWith(`${protection}/`));
  }

  /** A template that takes `Retain` off a resource gives its object up. So does a change inside a retained stack. */
  #isRetained(id: string, next: Stack | undefined) {
    const address = this.#retained.get(id);
    if (address === undefined) return this.#leftByNova.has(id);
    const root = rootOf(address);
    const resource = next?.template.resources[root];
    if (!resource || !this.#addresses.has(id)) return true;
    const isKeptStack = address !== root && resource.type === this.#applied.template.resources[root].type;
    return resource.deletion_policy === 'Retain' && !isKeptStack;
  }

  async #takeStock(version: Stack) {
    const { world } = this.stack;
    this.#applied = version;
    this.#savedKey = await savedKeyOf(world);
    await fillContainers(world);

    const present = (await world.resources('s')).filter(({ type }) => !type.endsWith('Attachment'));
    this.#addresses.clear();
    for (const { id, resource } of present) {
      this.#addresses.set(id, resource);
      if (version.template.resources[rootOf(resource)]?.deletion_policy === 'Retain')
        this.#retained.set(id, resource);
      else this.#retained.delete(id);
    }
    for (const { kind, body } of world.sandbox.objects()) {
      for (const volume of kind === 'server' ? body['os-extended-volumes:volumes_attached'] : []) {
        if (!volume.delete_on_termination && !this.#addresses.has(volume.id)) this.#leftByNova.add(volume.id);
      }
    }
    this.#holdings = holdingsOf(world, this.#savedKey);
  }

  async #judgeRemains() {
    const { trial } = this;
    const { world } = this.stack;
    const mayRemain = (id: string) => this.#retained.has(id) || this.#leftByNova.has(id);
    for (const { kind, id } of world.sandbox.objects()) {
      if (!mayRemain(id.split('/')[0]))
        trial.violate(`down succeeded and left a ${kind}`, this.#addresses.get(id) ?? id);
    }
    if (await this.stack.exists()) trial.violate('down succeeded and left the stack');
  }
}

function rootOf(address: string) {
  return address.split('/')[0];
}

function isMarked({ what, id }: Holding, plan: readonly Change[]) {
  const kind = what === 'root disk' ? 'root-disk' : 'data';
  return plan.some(({ losses }) => losses.some((loss) => loss.id === id && loss.kind === kind));
}
