import type { Context } from '../context.ts';
import type { Instance } from '../instance.ts';

/** For a type whose objects stop while their stack is suspended. */
export interface Power<P, Live, Data> {
  /** How the object has been stopped, such as "shelved", if it has. That is no drift, and nothing starts it again. */
  stoppedAs?(live: Live): string | undefined;
  suspend(context: Context, self: Instance<P, Data>): Promise<void>;
  resume(context: Context, self: Instance<P, Data>): Promise<void>;
}
