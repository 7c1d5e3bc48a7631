import type { createLogUpdate } from 'log-update';
import type { Tone } from '../../document/index.ts';
import type { StackEvent } from '../../state/index.ts';
import { type Status, statusText } from '../../state/index.ts';
import { Outlook } from './outlook.ts';
import { count, oneLine, stderr } from './terminal.ts';

const TONES: Readonly<Record<Status, Tone>> = { IN_PROGRESS: 'dim', COMPLETE: 'green', FAILED: 'red' };
const REDRAW_MILLISECONDS = 100;
const LIVE_LINES = 10;
const OUTLOOK_MILLISECONDS = 1000;
/** How often a log, which has no live list, gets a line on how far the run is. */
const LOG_MILLISECONDS = 30_000;
const NAMED_IN_LOG = 3;

type LiveList = ReturnType<typeof createLogUpdate>;
type Labelled = StackEvent & { readonly label: string };

/** Shows a run's events: a line for each or, in a terminal, finished work above a live list of the rest. */
export class Progress {
  readonly outlook = new Outlook();
  readonly #namesStacks: boolean;
  readonly #live: LiveList | undefined;
  readonly #running = new Map<string, Labelled>();
  #lines: string[] = [];
  #outlookLine: string | undefined;
  #timers: NodeJS.Timeout[] | undefined;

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
    this.outlook.add(stack, plain);
    const resource = this.#namesStacks ? `${stack}: ${address}` : address;
    const label = address ? resource : `stack ${stack}`;
    const event = { label, ...plain };
    const started = this.#running.get(label)?.time;
    if (status === 'IN_PROGRESS') this.#running.set(label, { ...event, time: started ?? time });
    else this.#running.delete(label);

    const took = status === 'IN_PROGRESS' || started === undefined ? '' : seconds(time - started);
    if (!this.#live || status !== 'IN_PROGRESS' || reason) this.#lines.push(this.#line(event, took));
    this.#timers ??= [
      setInterval(() => this.#draw(), REDRAW_MILLISECONDS).unref(),
      setInterval(() => this.#lookAhead(), OUTLOOK_MILLISECONDS).unref(),
      setInterval(() => this.#logOutlook(), LOG_MILLISECONDS).unref(),
    ];
  }

  /** A line that stays above the live list. */
  say(text: string): void {
    this.#lines.push(text);
    this.#draw();
  }

  /** Writes what is waiting and frees the terminal, until the next event. */
  pause(): void {
    for (const timer of this.#timers ?? []) clearInterval(timer);
    this.#timers = undefined;
    this.#outlookLine = undefined;
    this.#running.clear();
    this.#draw();
  }

  #lookAhead(): void {
    this.#outlookLine = this.outlook.line(Date.now());
  }

  #logOutlook(): void {
    if (this.#live || !this.#outlookLine) return;
    const objects = [...this.#running.values()].filter(isOwnWork).map(({ label }) => oneLine(label));
    const named = objects.slice(0, NAMED_IN_LOG);
    if (objects.length > NAMED_IN_LOG) named.push(`and ${count(objects.length - NAMED_IN_LOG, 'other')}`);
    this.#lines.push(`${this.#outlookLine}.${named.length > 0 ? ` Waiting for ${named.join(', ')}.` : ''}`);
  }

  #draw(): void {
    this.#live?.clear();
    if (this.#lines.length > 0) stderr.line(this.#lines.join('\n'));
    this.#lines = [];
    if (!this.#live || this.#running.size === 0) return;

    // The stacks around the objects would crowd them out of a long list.
    const all = [...this.#running.values()];
    const running = all.length > LIVE_LINES ? all.filter(isOwnWork) : all;
    const lines = running
      .slice(0, LIVE_LINES)
      .map((event) => this.#line(event, seconds(Date.now() - event.time)));
    if (running.length > LIVE_LINES) lines.push(`and ${count(running.length - LIVE_LINES, 'other')}`);
    if (this.#outlookLine) lines.push(stderr.paint('bold', this.#outlookLine));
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

/** Whether the event is an object's, or a pause at a hook, and not just that of a stack which waits for its members. */
function isOwnWork({ address, nestedName, hook }: StackEvent): boolean {
  return address !== '' && (nestedName === undefined || hook !== undefined);
}

function seconds(milliseconds: number): string {
  return `${(milliseconds / 1000).toFixed(1)} s`;
}
