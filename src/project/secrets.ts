import { Diagnostics, type Dict, fail, isUnknown, UNKNOWN, type Value } from '../document/index.ts';
import type { Session } from '../operations/index.ts';
import { type Blueprint, inSyntaxAt, type StackInputs, surveyBlueprint } from '../template/index.ts';
import { type ProjectSecret, readSecret } from './secret-sources.ts';

const SETTING_PREFIX = 'secret ';

/** The values that the secrets' sources give now. They are asked in turn, since each may want the terminal. */
export async function readSecrets(secrets: readonly ProjectSecret[], session: Session): Promise<Dict> {
  const values = new Map<string, Value>();
  for (const secret of secrets) {
    const value = await readSecret(secret, session.cloud);
    if (value === undefined) continue;
    session.secrets.add(value);
    values.set(secret.parameter, value);
  }
  return values;
}

/**
 * Gives each secret its value from `read`, or else the one that the stack has stored.
 * A secret is unknown if only its source can tell, and has not been asked.
 */
export function withSecrets(
  inputs: StackInputs,
  secrets: readonly ProjectSecret[],
  read: Dict,
  stored: StackInputs | undefined,
): StackInputs {
  if (secrets.length === 0) return inputs;
  const found = new Diagnostics();
  const blueprint = surveyBlueprint(inputs, new Diagnostics());
  if (blueprint) checkHidden(secrets, blueprint, found);
  found.throwIfErrors();

  const values = secrets.map((secret) => {
    const value = read.get(secret.parameter) ?? storedValue(secret, stored) ?? unreadValue(secret);
    return [secret.parameter, value] as const;
  });
  return { ...inputs, parameters: new Map([...inputs.parameters, ...values]) };
}

export function checkHidden(
  secrets: readonly ProjectSecret[],
  { declarations }: Blueprint,
  found: Diagnostics,
): void {
  for (const { parameter, span } of secrets) {
    const declaration = declarations.get(parameter);
    if (!declaration || declaration.hidden) continue;
    found.error('secret-not-hidden', `The parameter "${parameter}" is given a secret, and is not hidden.`, {
      span,
      hint: inSyntaxAt(
        declaration.span,
        'Add "hidden: true" to it, so that plans and events do not show it.',
      ),
      concealed: true,
    });
  }
}

/** How a stack's origin records a secret's source. */
export function secretSetting({ source }: ProjectSecret): string {
  return source.kind === 'stored' ? 'stored' : SETTING_PREFIX + JSON.stringify(source);
}

function storedValue(secret: ProjectSecret, stored: StackInputs | undefined): Value | undefined {
  const { parameter, source } = secret;
  const last = stored?.origin?.project?.[parameter];
  const isFromOtherSource = last?.startsWith(SETTING_PREFIX) && last !== secretSetting(secret);
  if (!stored || (isFromOtherSource && source.kind !== 'stored')) return undefined;
  // The last run may have had the value from an environment file.
  const value =
    stored.parameters.get(parameter) ??
    surveyBlueprint(stored, new Diagnostics())?.parameters.values.get(parameter);
  return value === undefined || isUnknown(value) ? undefined : value;
}

function unreadValue({ parameter, source, span }: ProjectSecret): Value {
  if (source.kind !== 'stored') return UNKNOWN;
  return fail('missing-secret', `The stack has no stored value for the secret "${parameter}".`, {
    span,
    hint: `Give it once: name the stack, and add --parameter-env ${parameter}=VARIABLE.`,
    concealed: true,
  });
}
