import { Diagnostics, didYouMean } from '../document/index.ts';
import type { Address, Selection } from '../state/index.ts';
import { anyCovers, covers, isExternal, namesIn } from '../state/index.ts';
import type { Records, Scope } from '../tree/index.ts';
import { objectTypeOf } from '../tree/index.ts';
import type { Displacement } from './decide.ts';
import { isWanted, type Step } from './plan.ts';
import { Prerequisites } from './prerequisites.ts';

/** The objects that `--replace` asks for, by record key. */
export function forcedReplacements({ replace }: Selection, records: Records): Map<string, Displacement> {
  const chosen = records.objects.filter(
    (record) => !isExternal(record) && anyCovers(replace, record.address),
  );
  return new Map(chosen.map(({ key }) => [key, { reason: '--replace asks for it', certain: true }]));
}

/**
 * Leaves out of a whole plan what the selection does not reach. What remains is closed under its prerequisites, so
 * the run ends in a state that a whole run passes through, and the next one carries on from there.
 */
export function selectSteps(
  steps: readonly Step[],
  selection: Selection,
  root: Scope,
  records: Records,
): readonly Step[] {
  const found = new Diagnostics();
  checkPatterns(steps, selection, found);
  const isChosen = choose(steps, selection, new Prerequisites(steps, root, records));
  for (const { errors = [] } of steps.filter(isChosen)) for (const error of errors) found.add(error);
  found.throwIfErrors();
  if (steps.every((step) => step.action === 'keep' || isChosen(step))) return steps;

  for (const step of steps) if (isWanted(step) && !isChosen(step)) resolveAsItIs(step, root);
  return steps.map((step) => (isChosen(step) ? step : leftOut(step)));
}

function choose(
  steps: readonly Step[],
  { only = [], exclude = [], replace = [] }: Selection,
  prerequisites: Prerequisites,
): (step: Step) => boolean {
  const changes = steps.filter(({ action }) => action !== 'keep');
  const excluded = prerequisites.withDependants(changes.filter(({ address }) => anyCovers(exclude, address)));
  if (only.length === 0) return (step) => !excluded.has(step);
  const asked = changes.filter(
    (step) => anyCovers([...only, ...replace], step.address) && !excluded.has(step),
  );
  const chosen = prerequisites.withNeeded(asked);
  return (step) => chosen.has(step);
}

/** A mistyped `--exclude` would change the very resource that was to be spared. */
function checkPatterns(steps: readonly Step[], selection: Selection, found: Diagnostics): void {
  for (const flag of ['only', 'exclude', 'replace'] as const) {
    for (const pattern of selection[flag] ?? []) {
      const matched = steps.filter(({ address }) => covers(pattern, address));
      if (matched.length === 0) {
        const hint = didYouMean(pattern, new Set(steps.map(({ address }) => address)));
        found.error('no-such-resource', `--${flag} "${pattern}" matches no resource.`, { hint });
      } else if (flag === 'replace' && matched.every(({ target }) => target?.externalId)) {
        found.error('impossible-change', `"${pattern}" has an external_id, so the stack cannot replace it.`);
      }
    }
  }
}

function leftOut({ address, type, action, record, target, errors, span }: Step): Step {
  return {
    address,
    type,
    record,
    target,
    errors,
    span,
    action: 'keep',
    certain: true,
    differences: [],
    leftOut: action,
  };
}

/** Makes the planned outputs show the resource as the run leaves it. */
function resolveAsItIs({ address, record }: Step, root: Scope): void {
  const scope = scopeOf(address, root);
  const name = namesIn(address).at(-1) as string;
  const type = record && objectTypeOf(record);
  if (!record) scope?.setResolved(name, { kind: 'absent' });
  else if (type) scope?.setResolved(name, { kind: 'object', type, record });
}

function scopeOf(address: Address, root: Scope): Scope | undefined {
  const owners = namesIn(address).slice(0, -1);
  return owners.reduce<Scope | undefined>((outer, owner) => outer?.nestedScope(owner), root);
}
