import type { Paint } from '../../document/index.ts';
import type { MatchedResource, Orphan, RecoveryReport } from '../../recovery/index.ts';
import { columns, oneLine, printTable } from './terminal.ts';

const EVIDENCE: Readonly<Record<MatchedResource['by'], string>> = {
  import: 'certain: given by --import',
  mark: 'certain: by its mark',
  name: 'certain: by its generated name',
  records: 'certain: by its record',
  template: 'certain: by its external_id',
  properties: 'likely: it has no mark for this resource, and fits the template',
};

export function renderRecovery(report: RecoveryReport, paint: Paint): string {
  const { stack, id, backup, matched, missing, lostSecrets, leftovers } = report;
  const section = (heading: string, rows: readonly (readonly string[])[]): string[] =>
    rows.length === 0 ? [] : ['', paint('bold', heading), ...columns(rows).map((line) => `  ${line}`)];
  return [
    oneLine(`The stack "${stack}" (${id})${backup ? `, from the backup ${backup}` : ''}.`),
    ...section(
      'Matched:',
      matched.map(({ resource, id, joins, by }) => [resource, joins.join(' + ') || id, EVIDENCE[by]]),
    ),
    ...section(
      'No object was found, so the next "up" creates these. If one has an object, add --import RESOURCE=ID:',
      missing.map(({ resource, candidate }) => [
        resource,
        candidate ? `${candidate} fits, but nothing shows that it is this stack's` : '',
      ]),
    ),
    ...section(
      'These secrets are lost. A new one changes what uses it, so give any that you know with --import-env:',
      lostSecrets.filter(({ importable }) => importable).map(({ resource, what }) => [resource, what]),
    ),
    ...section(
      'These secrets are lost, and only a backup can bring them back:',
      lostSecrets.filter(({ importable }) => !importable).map(({ resource, what }) => [resource, what]),
    ),
    ...section(
      'The template has no place for these objects of the stack. They stay in the cloud, and out of the state:',
      leftovers.map(({ object, id }) => [object, id]),
    ),
    '',
  ].join('\n');
}

export function printOrphans(orphans: readonly Orphan[]): void {
  printTable(
    ['Stack', 'Stack id', 'Resource', 'Object', 'Id', 'Note'],
    orphans.map(({ stack, stackId, resource, object, id, retained }) => [
      ...[stack ?? '?', stackId ?? '?', resource ?? '?'],
      ...[object, id, retained ? 'retained' : ''],
    ]),
  );
}
