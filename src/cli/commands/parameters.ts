import { type Dict, EMPTY_DICT, fail, readSource } from '../../document/index.ts';
import type { Assignment, ParameterFlags } from '../flags.ts';

/** The values of `-P`, `--parameter-file` and `--parameter-env`. */
export function parameterValues({
  parameter = [],
  parameterFile = [],
  parameterEnv = [],
  projectValues = EMPTY_DICT,
}: ParameterFlags): Dict {
  return new Map([
    ...projectValues,
    ...parameterFile.map(([name, path]): Assignment => [name, readSource(path).text]),
    ...parameterEnv.map(
      ([name, variable]): Assignment => [name, variableValue(`the parameter "${name}"`, variable)],
    ),
    ...parameter,
  ]);
}

/**
 * A CI system gives an empty variable for a secret that it lacks, so that is refused like a missing one.
 * @param purpose Such as `the parameter "password"`.
 */
export function variableValue(purpose: string, variable: string): string {
  const value = process.env[variable];
  if (value) return value;
  // The messages leave the variable out: with a stray `$`, it would be the password itself.
  if (value === undefined) {
    return fail('missing-variable', `The environment variable for ${purpose} is not set.`, {
      hint: 'Give the name of an exported variable, with no "$".',
    });
  }
  return fail('missing-variable', `The environment variable for ${purpose} is empty.`, {
    hint: 'In CI, check that this job can read the secret. To give a parameter an empty value, use -P NAME=.',
  });
}
