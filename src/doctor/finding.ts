import { displayName, Failure } from '../document/index.ts';

/** One line of `hearth doctor`. It is printed as JSON, so its fields are public. */
export interface Finding {
  readonly area: 'login' | 'services' | 'versions' | 'extensions' | 'quotas' | 'state';
  /** `limited` is a cloud that works but lacks something. `failed` is something to put right. */
  readonly status: 'ok' | 'limited' | 'failed';
  readonly message: string;
  /** What to do about it. */
  readonly hint?: string | undefined;
  /** The resource types and features that will not work because of it. */
  readonly unavailable?: readonly string[];
}

/** Runs a check, whose failure is a finding like any other. */
export async function attempt(area: Finding['area'], check: () => Promise<Finding[]>): Promise<Finding[]> {
  try {
    return await check();
  } catch (error) {
    return failuresIn(area, error);
  }
}

export function failuresIn(area: Finding['area'], error: unknown): Finding[] {
  if (!(error instanceof Failure)) throw error;
  return error.diagnostics.map(({ message, hint, span }) => ({
    area,
    status: 'failed',
    message: span ? `${displayName(span.source.name)}: ${message}` : message,
    hint,
  }));
}
