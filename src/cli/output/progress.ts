import type { createLogUpdate } from 'log-update';
import type { Tone } from '../../document/index.ts';
import type { StackEvent } from '../../state/index.ts';
import { type Status, statusText } from '../../state/index.ts';
import { count, oneLine, stderr } from './terminal.ts';

const TONES: Readonly<Record<Status, Tone>> = { IN_PROGRESS: 'dim', COMPLETE: 'green', FAILED: 'red' };
const REDRAW_MILLISECONDS = 100;
const LIVE_LINES = 10;

type LiveList = ReturnType<typeof createLogUpdate>;
type Labelled = StackEvent & { readonly label: string };

/** Shows a run's events: a line for each or, in a terminal, finished work above a live list of the rest. */
export class Progress {
  readonly #namesStacks: boolean;
  readonly #live: LiveList | undefined;
  readonly #running = new Map<string, Labelled>();
  #lines: string[] = [];
  #timer: NodeJS.Timeout | undefined;

  /** @param namesStacks Several stacks are at work, so each resource's line names its stack. */
  static async open(namesStacks: boolean): Promise<Progress> {
    // log-update is slow to load, and only a terminal needs it.
    const library = stderr.isTerminal ? await import('log-update') : undefined;
    return new Progress(namesStacks, library?.createLogUpdate(process.stderr, { showCursor: true }));
  }

  private constructor(namesStacks: boolean, live: LiveList | undefined) {
    this.#live = live;
    this.#namesStacks = namesStacks;
  }

  add(stack: string, plain: StackEvent): void {
    const { address, status, reason, time } = plain;
    const resource = this.#namesStacks ? `${stack}: ${address}` : address;
    const label = address ? resource : `stack ${stack}`;
    const event = { label, ...plain };
    const started = this.#running.get(label)?.time;
    if (status === 'IN_PROGRESS') this.#running.set(label, { ...event, time: started ?? time });
    else this.#running.delete(label);

    const took = status === 'IN_PROGRESS' || started === undefined ? '' : seconds(time - started);
    if (!this.#live || status !== 'IN_PROGRESS' || reason) this.#lines.push(this.#line(event, took));
    this.#timer ??= setInterval(() => this.#draw(), REDRAW_MILLISECONDS).unref();
  }

  /** A line that stays above the live list. */
  say(text: string): void {
    this.#lines.push(text);
    this.#draw();
  }

  /** Writes what is waiting and frees the terminal, until the next event. */
  pause(): void {
    clearInterval(this.#timer);
    this.#timer = undefined;
    this.#running.clear();
    this.#draw();
  }

  #draw(): void {
    this.#live?.clear();
    if (this.#lines.length > 0) stderr.line(this.#lines.join('\n'));
    this.#lines = [];
    if (!this.#live || this.#running.size === 0) return;

    const running = [...this.#running.values()];
    const lines = running
      .slice(0, LIVE_LINES)
      .map((event) => this.#line({ ...event, reason: '' }, seconds(Date.now() - event.time)));
    if (running.length > LIVE_LINES) lines.push(`and ${count(running.length - LIVE_LINES, 'other')}`);
    this.#live(lines.join('\n'));
  }

  #line(event: Labelled, took: string): string {
    const { address, status, reason } = event;
    const state = stderr.paint(TONES[status], statusText(event).padEnd(20));
    // The stack's own reason repeats the errors that follow.
    const detail = address && reason ? `: ${oneLine(reason)}` : '';
    return `${state} ${oneLine(event.label)}${took && stderr.paint('dim', ` (${took})`)}${detail}`;
  }
}

function seconds(milliseconds: number): string {
  return `${(milliseconds / 1000).toFixed(1)} s`;
}
