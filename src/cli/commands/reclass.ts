import { findConfigFile, runReclass, type Settings } from '../../inventory/index.ts';
import type { ChosenMode, ReclassFlags } from '../definitions/reclass.ts';
import { printDiagnostics } from '../output/errors.ts';
import { printNotices, printPieces } from '../output/reclass.ts';

export async function reclass(chosen: ChosenMode, flags: ReclassFlags): Promise<void> {
  const result = runReclass({ ...chosen, configFile: findConfigFile(), settings: settingsFrom(flags) });
  printNotices(result.warnings);
  printDiagnostics(result.errors);
  await printPieces(result.output);
  process.exitCode = result.exit;
}

export function settingsFrom(flags: ReclassFlags): Partial<Settings> {
  const { ignoreClassNotfound: ignores, ignoreClassNotfoundRegexp: pattern } = flags;
  const settings: Partial<Settings> = {
    storage_type: flags.storageType,
    inventory_base_uri: flags.inventoryBaseUri,
    nodes_uri: flags.nodesUri,
    classes_uri: flags.classesUri,
    compose_node_name: flags.composeNodeName,
    ignore_class_notfound: ignores === undefined ? undefined : ignores !== '',
    ignore_class_notfound_regexp: pattern === undefined ? undefined : [{ text: pattern }],
    output: flags.output,
    pretty_print: flags.prettyPrint,
    group_errors: flags.groupErrors,
    applications_postfix: flags.applicationsPostfix,
  };
  return Object.fromEntries(Object.entries(settings).filter(([, value]) => value !== undefined));
}
