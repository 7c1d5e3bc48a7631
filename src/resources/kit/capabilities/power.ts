import type { Context } from '../context.ts';
import type { Instance } from '../instance.ts';

/** For a type whose objects stop while their stack is suspended. */
export interface Power<P, Data> {
  suspend(context: Context, self: Instance<P, Data>): Promise<void>;
  resume(context: Context, self: Instance<P, Data>): Promise<void>;
}
