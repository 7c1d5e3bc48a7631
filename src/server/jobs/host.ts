import type { ServiceCore } from '../core.ts';
import type { Metrics } from '../metrics.ts';
import type { Trusts } from '../trusts.ts';
import type { CrashWatch } from './crashes.ts';

/** The parts of the service that running a job needs. */
export interface JobHost extends ServiceCore {
  readonly trusts: Trusts;
  readonly crashes: CrashWatch;
  readonly metrics: Metrics | undefined;
}
