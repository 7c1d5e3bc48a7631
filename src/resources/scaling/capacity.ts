import type { Adjustment, Scaling } from '../kit/index.ts';
import type { GroupState } from './group-state.ts';

export interface Capacity {
  readonly min: number;
  readonly max: number;
  /** The size after any update. Without it, an update leaves the size as policies have made it. */
  readonly desired: number | undefined;
  readonly cooldown: number | undefined;
}

export function within({ min, max }: Capacity, size: number): number {
  return Math.max(min, Math.min(max, size));
}

export function scalingBy<P>(capacityOf: (props: P) => Capacity): Scaling<P, GroupState> {
  return {
    answer({ props, data: before, healthy, adjustment, signal, now }) {
      if (signal <= (before.lastSignal ?? 0)) return { data: before, outcome: undefined };
      const data = { ...before, lastSignal: signal };
      const secondsLeft = Math.ceil(((data.cooldownEnd ?? now) - now) / 1000);
      if (secondsLeft > 0) return { data, outcome: `is cooling down for another ${secondsLeft} s` };

      const capacity = capacityOf(props);
      const current = data.members.filter(({ name }) => healthy.has(name)).length;
      const size = within(capacity, adjusted(current, adjustment));
      if (size === current) return { data, outcome: `stays at size ${size}` };
      const order = { size, cooldown: adjustment.cooldown ?? capacity.cooldown ?? 0 };
      return { data: { ...data, order }, outcome: `goes from size ${current} to ${size}` };
    },
    isPending: ({ order }) => order !== undefined,
    giveUp: (data) => ({ ...data, order: undefined }),
  };
}

export function startCooldown({ cooling, ...state }: GroupState, now: number): GroupState {
  if (!cooling) return state;
  return { ...state, cooldownEnd: Math.max(state.cooldownEnd ?? 0, now + cooling * 1000) };
}

function adjusted(current: number, { kind, amount, minimumStep = 0 }: Adjustment): number {
  if (kind === 'exact') return Math.trunc(amount);
  if (kind === 'change') return current + Math.trunc(amount);
  // A fraction below one member counts as one, and anything larger is rounded down.
  const share = Math.abs((current * amount) / 100);
  const step = share < 1 ? Math.ceil(share) : Math.floor(share);
  return current + Math.sign(amount) * Math.max(step, minimumStep);
}
