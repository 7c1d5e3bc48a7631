import {
  compareRuns,
  isoTime,
  listRuns,
  requireStack,
  runInWords,
  runTimes,
  type Session,
} from '../operations/index.ts';
import { statusText } from '../state/index.ts';
import type * as Wire from './wire.ts';

/** Newest first. */
export async function eventsOf(session: Session, stack: string): Promise<Wire.Event[]> {
  const { record } = await requireStack(session, stack);
  return (await session.store.events(record.id)).reverse().map((event) => ({
    time: isoTime(event.time),
    resource: event.address,
    id: event.physicalId ?? '',
    status: statusText(event),
    reason: event.reason,
    interrupted: event.interrupted ?? false,
  }));
}

/** Newest first. */
export async function runsOf(session: Session, stack: string): Promise<Wire.Run[]> {
  const { lockHolder } = await requireStack(session, stack);
  return (await listRuns(session, stack)).reverse().map((summary, index) => {
    const { run, status, reason, startedAt, endedAt } = summary;
    const isKilled = endedAt === null && (index > 0 || !lockHolder);
    const outcome = isKilled
      ? { status: status.replace('IN_PROGRESS', 'FAILED'), reason: 'It ended without finishing.' }
      : { status, reason };
    return { run, startedAt, ...outcome, ...runInWords(summary) };
  });
}

export async function timelineOf(session: Session, stack: string, serial: number): Promise<Wire.Timeline> {
  const { run, isRunning, stretches, criticalPath } = await runTimes(session, stack, serial || undefined);
  const critical = new Set(criticalPath);
  const bars = stretches.map((stretch) => ({ ...stretch, isCritical: critical.has(stretch) }));
  return { run, isRunning, bars: bars.sort((left, right) => left.start - right.start) };
}

/** How the inputs of two runs differ. */
export async function differenceOf(
  session: Session,
  stack: string,
  serials: readonly [number, number],
): Promise<Wire.Section[]> {
  const { parameters, files } = await compareRuns(session, stack, serials, false);
  const lineOf = (text: string, tone?: string): Wire.Line => ({ depth: 0, phrases: [{ text, tone }] });
  const patchLine = (text: string): Wire.Line => lineOf(text, { '+': 'green', '-': 'red' }[text.charAt(0)]);
  return [
    ...parameters.map(({ name, before, after }) => [
      lineOf(`${name}: ${before ?? '(not set)'} -> ${after ?? '(not set)'}`),
    ]),
    ...files.map(({ name, patch }) =>
      patch === null
        ? [lineOf(`${name} differs. Its text is not shown.`)]
        : [lineOf(name, 'bold'), ...patch.trimEnd().split('\n').map(patchLine)],
    ),
  ];
}
