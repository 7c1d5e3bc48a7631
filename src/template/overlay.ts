import { Diagnostics, type Dict, Source, toValue, toYaml, type Value } from '../document/index.ts';
import { entriesIn, readEnvironmentFile } from './environment/file.ts';
import { declaredParameters } from './load.ts';
import type { StackInputs } from './model.ts';

/**
 * Combines stored inputs with new ones, for an update that keeps existing values. New values win.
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

  // A stored value is dropped if its parameter is no longer declared. A new value for one is still an error.
  const declared = new Set<Value>(declaredParameters({ ...given, files: new Map(files) }));
  const isKept = (name: Value): boolean =>
    declared.has(name) && !cleared.includes(String(name)) && !given.parameters.has(String(name));

  // An environment's parameters override direct values, so dropped values must also leave stored environments.
  for (const name of kept)
    files.set(name, keepingParameters(new Source(name, files.get(name) ?? ''), isKept));
  const parameters = new Map([
    ...[...stored.parameters].filter(([name]) => isKept(name)),
    ...given.parameters,
  ]);
  const { linkReadings } = stored;
  return { template, environments, files, parameters, ...(linkReadings && { linkReadings }) };
}

/** The environment's text with only the parameters that pass the test. It is unchanged if all of them do. */
function keepingParameters(environment: Source, isKept: (name: string) => boolean): string {
  const sections = readEnvironmentFile(environment, new Diagnostics());
  const all = entriesIn(sections.parameters);
  const remaining = all.filter(([name]) => isKept(name));
  if (remaining.length === all.length) return environment.text;

  const parameters: Dict = new Map(remaining.map(([name, { value }]) => [name, toValue(value)]));
  const content = new Map(Object.entries(sections).map(([name, { value }]) => [name, toValue(value)]));
  return toYaml(content.set('parameters', parameters));
}
