import type { Diagnostic, Value } from '../../document/index.ts';
import { Diagnostics } from '../../document/index.ts';
import type { Secrecy } from '../../template/index.ts';
import type { PropertyReader, Scope } from '../../tree/index.ts';
import type { Session } from '../session/session.ts';

export interface Output {
  readonly name: string;
  readonly value: Value;
  readonly secret: Secrecy;
  /** The errors that left the output without a value, if any did. */
  readonly errors: readonly Diagnostic[];
}

/** @param reader Reads the attributes. Without it, they are as the cloud shows them. */
export async function evaluateOutput(
  { secrets }: Session,
  scope: Scope,
  name: string,
  reader?: PropertyReader,
): Promise<Output> {
  try {
    return {
      name,
      ...(await scope.context.evaluator.evaluate(() => scope.output(name), reader)),
      errors: [],
    };
  } catch (error) {
    const found = new Diagnostics();
    found.absorb(error);
    return {
      name,
      value: null,
      secret: false,
      errors: found.all.map((one) => secrets.redactDiagnostic(one)),
    };
  }
}
