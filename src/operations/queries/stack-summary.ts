import { type StatusReport, statusText } from '../../state/index.ts';
import type { Store, StoredStack } from '../../store/index.ts';

/** This is printed as JSON, so its fields are public. Times are in ISO 8601. */
export interface StackSummary {
  readonly name: string;
  readonly id: string;
  readonly status: string;
  readonly reason: string;
  readonly tags: readonly string[];
  readonly createdAt: string;
  readonly updatedAt: string;
}

export async function listStacks({ store }: { readonly store: Store }): Promise<StackSummary[]> {
  return (await store.stacks()).map(summariseStack);
}

export function isoTime(milliseconds: number): string {
  return new Date(milliseconds).toISOString();
}

export function summariseStack({ record, lockHolder }: StoredStack): StackSummary {
  const { name, id, tags, createdAt, updatedAt } = record;
  return {
    name,
    id,
    ...shownState(record, lockHolder !== undefined),
    tags,
    createdAt: isoTime(createdAt),
    updatedAt: isoTime(updatedAt),
  };
}

/** The status to show. Work that was in progress when its run died is shown as failed. */
export function shownState(state: StatusReport, isRunning: boolean): { status: string; reason: string } {
  if (state.status !== 'IN_PROGRESS' || isRunning) return { status: statusText(state), reason: state.reason };
  return {
    status: statusText({ ...state, status: 'FAILED' }),
    reason: 'Its run ended without finishing. The next one carries on.',
  };
}
