import { Diagnostics, type Dict, Source, toValue, toYaml, type Value } from '../document/index.ts';
import { entriesIn, readEnvironmentFile } from './environment/file.ts';
import { declaredParameters } from './load.ts';
import type { StackInputs } from './model.ts';

/**
 * Stored inputs with more laid on top, which wins over all that is stored.
 * @param cleared Parameters whose stored values are forgotten.
 */
export function layerInputs(
  stored: StackInputs,
  given: StackInputs,
  cleared: readonly string[] = [],
): StackInputs {
  const { template } = given;
  const files = new Map([...stored.files, ...given.files]);
  const kept = stored.environments.filter((name) => !given.environments.includes(name));
  const environments = [...kept, ...given.environments];

  // A stored value goes with its parameter. One that is given now is still an error.
  const declared = new Set<Value>(declaredParameters({ ...given, files: new Map(files) }));
  const stands = (name: Value): boolean =>
    declared.has(name) && !cleared.includes(String(name)) && !given.parameters.has(String(name));

  // An environment's parameters win over direct values, so those that no longer stand must leave it.
  for (const name of kept)
    files.set(name, keepingParameters(new Source(name, files.get(name) ?? ''), stands));
  const parameters = new Map([
    ...[...stored.parameters].filter(([name]) => stands(name)),
    ...given.parameters,
  ]);
  return { template, environments, files, parameters };
}

/** The environment's text, rewritten only if it has to be. */
function keepingParameters(environment: Source, stands: (name: string) => boolean): string {
  const sections = readEnvironmentFile(environment, new Diagnostics());
  const all = entriesIn(sections.parameters);
  const standing = all.filter(([name]) => stands(name));
  if (standing.length === all.length) return environment.text;

  const parameters: Dict = new Map(standing.map(([name, { value }]) => [name, toValue(value)]));
  const content = new Map(Object.entries(sections).map(([name, { value }]) => [name, toValue(value)]));
  return toYaml(content.set('parameters', parameters));
}
