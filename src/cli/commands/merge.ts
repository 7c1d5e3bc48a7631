import { diagnosticData, dict, fromPlain, toJson, toYaml } from '../../document/index.ts';
import { mergeTemplates } from '../../merge/index.ts';
import type { MergeFlags } from '../flags.ts';
import { printDiagnostics } from '../output/errors.ts';
import { writeResult } from '../output/results.ts';
import { stdout } from '../output/terminal.ts';
import { refuseWarnings, replaceFile } from './sources.ts';

export function merge(templates: readonly string[], flags: MergeFlags): void {
  const { template, warnings } = mergeTemplates({ ...flags, templates });
  if (flags.strict) refuseWarnings(warnings);
  printDiagnostics(warnings);

  const { output = '-' } = flags;
  if (output !== '-') replaceFile(output, toYaml(template, { sortKeys: true }));
  if (flags.json) {
    const diagnostics = fromPlain(warnings.map(diagnosticData));
    stdout.line(toJson(dict({ template, diagnostics }), { indent: 2, unicode: true }));
  } else if (output === '-') writeResult(toYaml(template, { sortKeys: true }));
}
