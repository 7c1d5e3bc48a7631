import { readFileSync } from 'node:fs';
import {
  Diagnostics,
  Failure,
  fail,
  type Node,
  parseDocument,
  readSource,
  Source,
} from '../../document/index.ts';
import type { Settings } from '../settings.ts';
import { readConfiguration } from './read.ts';

/** Settings from the command line, each with its value as YAML. There, an unknown one is an error. */
export function readSettings(
  assignments: readonly (readonly [name: string, value: string])[],
): Partial<Settings> {
  const text = assignments.map(([name, value]) => `${name}: ${value}`).join('\n');
  const found = new Diagnostics();
  const { settings } = readConfiguration(new Source('--setting', text), found);
  if (found.all.length > 0) throw new Failure(found.all.map((each) => ({ ...each, severity: 'error' })));
  return settings;
}

/** @param path A file of YAML or JSON, or `-` for standard input. */
export function readFacts(path: string): Node {
  const source =
    path === '-' ? new Source('(facts)', new TextDecoder().decode(readFileSync(0))) : readSource(path);
  const facts = parseDocument(source);
  if (facts.kind !== 'map')
    fail('bad-facts', 'The facts must be a map.', { span: facts.span, concealed: true });
  return facts;
}
