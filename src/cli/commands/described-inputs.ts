import { isAbsolute, relative } from 'node:path';
import type { InputFlags } from '../flags.ts';
import type { Subject } from './project.ts';

/** What a plan is made from, as labels and texts. Parameters are only named, since their values may be secret. */
export function describeInputs({ flags, links, secrets = [] }: Subject<InputFlags>): [string, string][] {
  const { template, environment = [], existing, fromRun, node, fixDrift } = flags;
  const shown = (path: string): string => (isAbsolute(path) ? relative('', path) : path);
  const assigned = [flags.parameter, flags.parameterFile, flags.parameterEnv].flatMap((list) => list ?? []);
  const parameters = [
    ...[...(flags.projectValues?.keys() ?? [])].map(String),
    ...assigned.map(([name]) => name),
    ...links.map(({ parameter }) => parameter),
  ];
  const base = fromRun === undefined ? "the stack's stored inputs" : `the inputs of run ${fromRun}`;
  const rows: Record<string, readonly string[] | undefined> = {
    'Starts from': template === undefined || existing ? [base] : [],
    Template: template === undefined ? [] : [shown(template)],
    Environments: environment.map(shown),
    Parameters: [...new Set(parameters)],
    'Secrets, as stored': secrets.map(({ parameter }) => parameter),
    Node: node === undefined ? [] : [node],
    Only: flags.only,
    Excluded: flags.exclude,
    Replaced: flags.replace,
    Imported: [...(flags.import ?? []), ...(flags.importEnv ?? [])].map(([address]) => address),
    Drift: [fixDrift ? 'put right' : 'left as it is'],
  };
  return Object.entries(rows).flatMap(([label, texts]) => (texts?.length ? [[label, texts.join(', ')]] : []));
}
