import { type Advice, containsUnknown, type Diagnostics } from '../document/index.ts';
import { Multimap } from '../graph/index.ts';
import { childAddress, parentAddress } from '../state/index.ts';
import { mentions, propsOf, providedName, typeNamed } from '../tree/index.ts';
import type { Step } from './plan.ts';
import { withType } from './target.ts';

/** An imported object keeps the secrets that it was made with, so a plan must not generate those anew. */
export function checkHeldSecrets(steps: readonly Step[], found: Diagnostics): void {
  const sources = new Sources(steps);
  const holders = new Map<Step, Step>();
  for (const imported of steps.filter(({ action }) => action === 'import')) {
    for (const source of sources.of(imported))
      if (generatesSecret(source) && mayHold(imported, source)) holders.set(source, imported);
  }
  for (const [{ address, target, span }, holder] of holders) {
    const type = target && typeNamed(target.typeName);
    const advice: Advice =
      type?.kind === 'object' && type.secrets?.importSecret
        ? { remedy: { action: 'supply-secret', address } }
        : { hint: `Import "${address}" too, or write its old value into the template.` };
    found.error(
      'cannot-import',
      `"${address}" would get a new secret, but the imported "${holder.address}" was made with the old one.`,
      { span, ...advice },
    );
  }
}

function generatesSecret({ action, target }: Step): boolean {
  if (!target || (action !== 'create' && action !== 'replace')) return false;
  const { type, properties, externalId } = withType(target);
  return (
    type.kind === 'object' &&
    externalId === null &&
    Boolean(type.secrets?.generatesSecret?.(propsOf(type, properties)))
  );
}

/**
 * Whether an imported object may hold the secret that `source` generates. A new secret reaches an object as
 * an unknown value, or by name, as a key pair does.
 */
function mayHold({ target }: Step, source: Step): boolean {
  const properties = target?.properties ?? null;
  const name = source.target && providedName(withType(source.target))?.name;
  return name === undefined ? containsUnknown(properties) : mentions(properties, name);
}

/** Finds the resources whose values may flow into another's properties, across nested stacks. */
class Sources {
  readonly #byAddress = new Map<string, Step>();
  readonly #members = new Multimap<string, Step>();

  constructor(steps: readonly Step[]) {
    for (const step of steps.filter(({ target }) => target)) {
      this.#byAddress.set(step.address, step);
      this.#members.add(parentAddress(step.address), step);
    }
  }

  /**
   * The steps whose values may reach `start`. The search stops at an existing object, since nothing new flows
   * out of it.
   */
  of(start: Step): Set<Step> {
    const reached = new Set(this.#readBy(start));
    for (const step of reached) {
      const isNested = step.target?.isNested;
      if (!isNested && (step.action === 'keep' || step.action === 'import')) continue;
      for (const next of [...this.#readBy(step), ...this.#members.get(step.address)]) reached.add(next);
    }
    return reached;
  }

  /**
   * The steps that a resource refers to, and those that its owners refer to, since an owner's properties are
   * its parameters.
   */
  #readBy(step: Step): Step[] {
    const address = parentAddress(step.address);
    const owner = this.#byAddress.get(address);
    const named = (step.target?.dependencies ?? []).flatMap(
      (name) => this.#byAddress.get(childAddress(address, name)) ?? [],
    );
    return owner ? [...named, ...this.#readBy(owner)] : named;
  }
}
