import { diagnosticData, dict, fromPlain, renderDiagnostic } from '../../../document/index.ts';
import type { InventoryDiff } from '../../../inventory/index.ts';
import type { DiffFlags } from '../../flags.ts';
import { printValueAsJson } from '../outputs.ts';
import { oneLine, stdout } from '../terminal.ts';
import {
  changeData,
  comparisonSummary,
  isOfNames,
  nameLines,
  paintChange,
  someNames,
  statusLists,
  valueLines,
} from './changes.ts';

export function printDiff(
  { nodes, groups, errors, warnings, changesOf }: InventoryDiff,
  flags: DiffFlags,
): void {
  const diagnostics = [...warnings, ...errors];
  if (flags.json) {
    const data = nodes.map(({ name, status }) =>
      dict({ name, status, changes: changesOf(name).map(changeData) }),
    );
    printValueAsJson(dict({ nodes: data, diagnostics: fromPlain(diagnostics.map(diagnosticData)) }));
    return;
  }
  for (const { nodes: names, changes } of groups) {
    stdout.line(stdout.paint('bold', oneLine(`On ${someNames(names, flags)}:`)));
    const values = changes.filter((each) => !isOfNames(each)).flatMap((each) => valueLines(each, flags));
    for (const line of [...nameLines(changes, flags), ...values]) stdout.line(`  ${paintChange(line)}`);
    stdout.line();
  }
  for (const { heading, names } of statusLists(nodes))
    stdout.line(`${stdout.paint('bold', `${heading}:`)} ${oneLine(someNames(names, flags))}\n`);
  for (const each of diagnostics) stdout.line(`${renderDiagnostic(each, stdout.paint)}\n`);
  stdout.line(comparisonSummary(nodes));
}
