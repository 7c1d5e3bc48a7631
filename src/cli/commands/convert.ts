import { type Conversion, convertFiles } from '../../convert/index.ts';
import { diagnosticData, displayName } from '../../document/index.ts';
import { loadPluginsFrom } from '../../resources/index.ts';
import { EXIT } from '../exit.ts';
import type { ConvertFlags } from '../flags.ts';
import { printDiagnostics } from '../output/errors.ts';
import { writeResult } from '../output/results.ts';
import { count, oneLine, printJson, stdout } from '../output/terminal.ts';
import { refuseWarnings, replaceFile } from './sources.ts';

export function convert(templates: readonly string[], flags: ConvertFlags): void {
  loadPluginsFrom(process.env);
  const isOnDisk = flags.inPlace === true || flags.check === true;
  const { conversions, warnings } = convertFiles(templates, {
    version: flags.to,
    renameDeprecated: flags.renameDeprecated,
    keepsJson: (path) => flags.keepJson === true || (isOnDisk && /\.json$/i.test(path)),
    parameters: flags.asParameter,
    resources: flags.asResource,
  });
  if (flags.strict) refuseWarnings(warnings);
  printDiagnostics(warnings);

  const changed = conversions.filter((each) => each.changed);
  if (flags.inPlace) for (const { path, text } of changed) replaceFile(path, text);
  if (flags.check && changed.length > 0) process.exitCode = EXIT.failure;

  if (flags.json) {
    const files = conversions.map(({ path, text, ...rest }) => ({
      file: path,
      ...rest,
      ...(!isOnDisk && { text }),
    }));
    printJson({ files, diagnostics: warnings.map(diagnosticData) });
  } else if (isOnDisk) printChanges(changed, conversions.length, flags.check ? 'Would convert' : 'Converted');
  else for (const { text } of conversions) writeResult(text);
}

function printChanges(changed: readonly Conversion[], total: number, verb: string): void {
  for (const { path, version } of changed)
    stdout.line(`${verb} ${oneLine(displayName(path))} to HOT ${version}.`);
  if (changed.length < total) stdout.line(`${count(total - changed.length, 'file')} needed no change.`);
}
