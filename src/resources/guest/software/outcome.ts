import { type Dict, isTruthy, toJson, type Value } from '../../../document/index.ts';
import type { Context, Deployment } from '../../kit/index.ts';
import { signalFields } from '../transport/signalling.ts';

export const STANDARD_OUTPUTS = ['deploy_stdout', 'deploy_stderr', 'deploy_status_code'] as const;

/** The name of a config's input or output. */
export function nameOf(variable: Dict): string {
  return String(variable.get('name'));
}

/** Records a guest's report on a deployment that is still in progress. Returns the text of an event. */
export async function takeOutcome(
  { software, now }: Context,
  id: string,
  body: Value,
): Promise<string | undefined> {
  const fields = signalFields(body);
  const seen = await software.deployment(id);
  const outputs = (seen && (await software.config(seen.configId))?.outputs) ?? [];
  const reported = outputs.filter((output) => fields.has(nameOf(output)));
  const fault = faultIn(fields, reported);
  const names = [...reported.map(nameOf), ...STANDARD_OUTPUTS];

  let taken = false;
  await software.amend(id, ({ status, configId, outputValues }): Partial<Deployment> => {
    taken = status === 'IN_PROGRESS' && configId === seen?.configId;
    if (!taken) return {};
    return {
      updatedAt: now(),
      status: fault ? 'FAILED' : 'COMPLETE',
      reason: fault ?? 'The guest has reported its outputs.',
      outputValues: new Map([
        ...(outputValues ?? []),
        ...names.map((name) => [name, fields.get(name) ?? null] as const),
      ]),
    };
  });
  return taken ? `deployment ${id} ${fault ? 'failed' : 'succeeded'}` : undefined;
}

function faultIn(fields: Dict, reported: readonly Dict[]): string | undefined {
  const code = fields.get('deploy_status_code') ?? null;
  const faults = reported
    .filter((output) => output.get('error_output'))
    .map((output) => `It gave the error output "${nameOf(output)}".`);
  if (isTruthy(code) && code !== '0') faults.unshift(`It exited with status ${toJson(code)}.`);
  return faults.join(' ') || undefined;
}
