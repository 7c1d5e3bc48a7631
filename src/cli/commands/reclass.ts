import { readFacts, readSettings, runReclass, type Settings } from '../../inventory/index.ts';
import type { ChosenMode, ReclassFlags } from '../flags.ts';
import { printDiagnostics } from '../output/errors.ts';
import { printNotices, printPieces } from '../output/reclass.ts';

export async function reclass(chosen: ChosenMode, flags: ReclassFlags): Promise<void> {
  const result = runReclass({ ...chosen, settings: () => settingsFrom(flags) });
  printNotices(result.warnings);
  printDiagnostics(result.errors);
  await printPieces(result.output);
  process.exitCode = result.exit;
}

export function settingsFrom(flags: ReclassFlags): Partial<Settings> {
  const { ignoreClassNotfound: ignores, ignoreClassNotfoundRegexp: pattern } = flags;
  const settings: Partial<Settings> = {
    dialect: flags.dialect,
    configFile: flags.config,
    facts: flags.facts === undefined ? undefined : readFacts(flags.facts),
    environment: flags.nodeEnvironment,
    isLenient: flags.lenient,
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
  const given = Object.entries(settings).filter(([, value]) => value !== undefined);
  return { ...readSettings(flags.setting ?? []), ...Object.fromEntries(given) };
}
