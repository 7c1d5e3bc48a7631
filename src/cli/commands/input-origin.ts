import { toJson } from '../../document/index.ts';
import { type ProjectStack, secretSetting } from '../../project/index.ts';
import type { InputOrigin, StackInputs } from '../../template/index.ts';
import type { InputFlags } from '../flags.ts';
import type { Subject } from './project.ts';

/** Notes which of the inputs came from flags, so that the next run can tell if it lacks one. */
export function withOrigin(inputs: StackInputs, subject: Subject<InputFlags>): StackInputs {
  return { ...inputs, origin: originOf(inputs, subject) };
}

/** As `withOrigin`, for inputs that were laid over stored ones. */
export function withAddedOrigin(
  inputs: StackInputs,
  subject: Subject<InputFlags>,
  { origin: stored }: StackInputs,
): StackInputs {
  if (!stored) return inputs;
  const added = originOf(inputs, subject);
  const parameters = [...new Set([...stored.parameters, ...added.parameters])];
  const environments = [...new Set([...stored.environments, ...added.environments])];
  return { ...inputs, origin: { ...stored, parameters, environments, node: added.node ?? stored.node } };
}

/** A subject's flags include what the project gives, which comes first. */
function originOf({ environments }: StackInputs, { key, target, flags }: Subject<InputFlags>): InputOrigin {
  const own = target?.stacks.find((stack) => stack.key === key);
  const { parameter = [], parameterFile = [], parameterEnv = [], environment = [], node } = flags;
  const assignments = [...parameter, ...parameterFile, ...parameterEnv].filter(
    (one) => !own?.variables.includes(one),
  );
  const flagged = environment.length - (own?.environments.length ?? 0);
  const nodeSource = node === own?.node ? 'project' : 'flag';
  return {
    parameters: assignments.map(([name]) => name),
    environments: environments.slice(environments.length - flagged),
    node: node === undefined ? null : nodeSource,
    project: own ? settingsOf(own) : null,
  };
}

function settingsOf({ parameters, variables, links, secrets }: ProjectStack): Record<string, string> {
  return Object.fromEntries([
    ...[...parameters].map(([name, value]) => [String(name), `value ${toJson(value)}`]),
    ...variables.map(([name, variable]) => [name, `variable ${variable}`]),
    ...links.map(({ parameter, stack, output }) => [parameter, `output ${stack}/${output}`]),
    ...secrets.map((secret) => [secret.parameter, secretSetting(secret)]),
  ]);
}
