import { counted } from '../document/index.ts';
import type { LifecycleRules } from '../state/index.ts';
import type { Plan } from './plan.ts';
import { coversAny } from './unused-rules.ts';

/** What a plan changes in Hearth's state alone. It is printed as JSON. */
export type StateChange =
  | { readonly action: 'rename'; readonly from: string; readonly to: string }
  | {
      readonly action: 'move';
      /** As `moved` has them, with any wildcards. */
      readonly from: string;
      readonly to: string;
      readonly count: number;
      readonly fromStack?: string;
      readonly toStack?: string;
    }
  | { readonly action: 'protect' | 'unprotect'; readonly resource: string }
  | { readonly action: 'ignore' | 'unignore'; readonly resource: string; readonly property: string };

/** The changes to `protect` and `ignore_changes`. */
export function ruleChanges(before: LifecycleRules, after: LifecycleRules): StateChange[] {
  const protections = (from: LifecycleRules, to: LifecycleRules): string[] =>
    (to.protect ?? []).filter((pattern) => !from.protect?.includes(pattern));
  const ignored = (from: LifecycleRules, to: LifecycleRules): { resource: string; property: string }[] => {
    const known = new Map(from.ignoreChanges);
    return (to.ignoreChanges ?? []).flatMap(([resource, keys]) =>
      keys.filter((key) => !known.get(resource)?.includes(key)).map((property) => ({ resource, property })),
    );
  };
  return [
    ...protections(before, after).map((resource): StateChange => ({ action: 'protect', resource })),
    ...protections(after, before).map((resource): StateChange => ({ action: 'unprotect', resource })),
    ...ignored(before, after).map((one): StateChange => ({ action: 'ignore', ...one })),
    ...ignored(after, before).map((one): StateChange => ({ action: 'unignore', ...one })),
  ];
}

/** Leaves out the changes to rules that match no resource, since they protect or ignore nothing. */
export function effectiveChanges(changes: readonly StateChange[], { steps }: Plan): StateChange[] {
  const addresses = steps.map(({ address }) => address);
  return changes.filter((change) => !('resource' in change) || coversAny(change.resource, addresses));
}

export function describeStateChange(change: StateChange): string {
  switch (change.action) {
    case 'rename':
      return `The stack "${change.from}" is renamed to "${change.to}".`;
    case 'move': {
      const place = (address: string, stack: string | undefined): string =>
        stack ? `"${address}" of the stack "${stack}"` : `"${address}"`;
      const total = change.from.includes('*') ? ` (${counted(change.count, 'resource')})` : '';
      return `${place(change.from, change.fromStack)} moves to ${place(change.to, change.toStack)}${total}.`;
    }
    case 'protect':
      return `"${change.resource}" becomes protected.`;
    case 'unprotect':
      return `"${change.resource}" is no longer protected.`;
    case 'ignore':
      return `Changes to the "${change.property}" of "${change.resource}" are ignored from now on.`;
    case 'unignore':
      return `Changes to the "${change.property}" of "${change.resource}" are no longer ignored.`;
  }
}

/** A move or a rename as the stack's history lists it. The other changes are only settings. */
export function historyNote(change: StateChange): string[] {
  if (change.action === 'rename') return [`renamed from ${change.from}`];
  if (change.action !== 'move') return [];
  const place = (address: string, stack: string | undefined): string =>
    stack ? `${stack}:${address}` : address;
  return [`moved ${place(change.from, change.fromStack)} to ${place(change.to, change.toStack)}`];
}
