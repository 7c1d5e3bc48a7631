import { type DestinationStream, pino } from 'pino';
import type { Log } from './core.ts';

export const LOG_LEVELS = ['info', 'warn', 'error'] as const;
export type LogLevel = (typeof LOG_LEVELS)[number];

/** Above `error`, so that no `log_level` hides an audit line. */
const AUDIT_LEVEL = 55;

/** A log that writes one JSON object on each line. */
export function jsonLog(level: LogLevel, destination: DestinationStream): Log & { audit: Log['info'] } {
  return pino(
    {
      level,
      customLevels: { audit: AUDIT_LEVEL },
      timestamp: pino.stdTimeFunctions.isoTime,
      formatters: { level: (label) => ({ level: label }) },
      // An error's other fields can hold a whole template, or what was sent to the cloud.
      serializers: { err: ({ name, message, stack }: Error) => ({ name, message, stack }) },
    },
    destination,
  );
}
