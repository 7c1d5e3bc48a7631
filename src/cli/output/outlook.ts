import { type Estimate, Forecast, type Preview, type Session } from '../../operations/index.ts';
import type { StackEvent } from '../../state/index.ts';

/** Only a run that has lasted this long reads its history, and says how far it is. */
const LONG_RUN_MILLISECONDS = 10_000;

/** Words how far the approved plans of a command have come, and how long the rest may take. */
export class Outlook {
  readonly #sessions = new Map<string, Session>();
  readonly #forecasts = new Map<string, Forecast>();
  #began: number | undefined;
  #hasReadHistory = false;

  follow(stack: string, session: Session): void {
    this.#sessions.set(stack, session);
  }

  expect({ stack, changes }: Preview): void {
    this.#forecasts.set(stack, new Forecast(changes));
  }

  add(stack: string, event: StackEvent): void {
    const forecast = this.#forecasts.get(stack);
    if (forecast) this.#began ??= event.time;
    forecast?.add(event);
  }

  /** Such as "12 of 40 done after 35 s, about 2 min left". `undefined` until the run is long. */
  line(now: number): string | undefined {
    const began = this.#began ?? now;
    if (now - began < LONG_RUN_MILLISECONDS) return undefined;
    this.#readHistory(began);
    const forecasts = [...this.#forecasts.values()];
    const done = sum(forecasts.map((forecast) => forecast.done));
    const left = sum(forecasts.map((forecast) => forecast.left));
    if (left === 0) return undefined;
    const busy = forecasts.filter((forecast) => forecast.left > 0);
    return `${done} of ${done + left} done after ${duration(now - began)}${timeLeft(busy, now)}`;
  }

  #readHistory(began: number): void {
    if (this.#hasReadHistory) return;
    this.#hasReadHistory = true;
    for (const [stack, session] of this.#sessions) {
      // A run can do without an estimate, and reports a failing state by itself.
      this.#forecasts
        .get(stack)
        ?.learn(session, stack, began)
        .catch(() => {});
    }
  }
}

/** The stacks that are at work go side by side, and the others are taken to follow one by one. */
function timeLeft(forecasts: readonly Forecast[], now: number): string {
  const estimates = forecasts.map((forecast): Estimate & { hasBegun: boolean } => ({
    ...(forecast.estimate(now) ?? { milliseconds: 0, isLowerBound: true }),
    hasBegun: forecast.hasBegun,
  }));
  const timesOf = (hasBegun: boolean): number[] =>
    estimates.filter((one) => one.hasBegun === hasBegun).map((one) => one.milliseconds);
  const milliseconds = Math.max(0, ...timesOf(true)) + sum(timesOf(false));
  if (milliseconds < 1000) return '';
  return `, ${estimates.some((one) => one.isLowerBound) ? 'at least' : 'about'} ${duration(milliseconds)} left`;
}

function duration(milliseconds: number): string {
  const seconds = Math.round(milliseconds / 1000);
  return seconds < 120 ? `${seconds} s` : `${Math.round(seconds / 60)} min`;
}

function sum(numbers: readonly number[]): number {
  return numbers.reduce((total, number) => total + number, 0);
}
