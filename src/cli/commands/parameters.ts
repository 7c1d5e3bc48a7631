import { type Dict, EMPTY_DICT, fail, readSource } from '../../document/index.ts';
import type { Assignment, ParameterFlags } from '../definitions/options.ts';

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
    ...parameterEnv.map(([name, variable]): Assignment => [name, variableValue(name, variable)]),
    ...parameter,
  ]);
}

function variableValue(parameter: string, variable: string): string {
  // The message leaves the variable out: with a stray `$`, it would be the password itself.
  return (
    process.env[variable] ??
    fail('missing-variable', `The environment variable for the parameter "${parameter}" is not set.`, {
      hint: 'Give the name of an exported variable, with no "$".',
    })
  );
}
