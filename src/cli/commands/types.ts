import { describeType, listTypes, type PropertySummary } from '../../editors/index.ts';
import { loadPluginsFrom } from '../../resources/index.ts';
import { columns, printJson, printTable, stdout } from '../output/terminal.ts';

export function types(name: string | undefined, flags: { readonly json?: boolean }): void {
  loadPluginsFrom(process.env);
  if (flags.json) printJson(name === undefined ? listTypes() : [describeType(name)]);
  else if (name !== undefined) printType(name);
  else {
    const listed = listTypes().filter(({ support }) => support !== 'hidden');
    printTable(
      ['TYPE', 'HEARTH CAN', 'DESCRIPTION'],
      listed.map((type) => [type.name, type.deployable ? 'deploy' : 'validate', type.description]),
    );
  }
}

function printType(name: string): void {
  const {
    description,
    deployable,
    instead = '',
    support,
    changeNote,
    properties,
    attributes,
  } = describeType(name);
  const status = deployable
    ? 'Hearth can deploy it.'
    : `Hearth can validate it, but not deploy it. ${instead}`.trim();
  stdout.line(
    `${stdout.paint('bold', name)}${support === 'supported' ? '' : ` (${support})`}\n${description}\n${status}\n`,
  );
  if (changeNote) stdout.line(`${changeNote}\n`);
  printTable(
    ['PROPERTY', 'TYPE', 'A CHANGE', 'NOTES'],
    properties.flatMap((property) => propertyRows(property, '')),
  );
  stdout.line(`\n${stdout.paint('bold', 'ATTRIBUTES')}`);
  stdout.line(
    columns(attributes.map((attribute) => [attribute.name, attribute.description ?? ''])).join('\n'),
  );
}

function propertyRows(property: PropertySummary, prefix: string): string[][] {
  const { name, type, change, renamedTo, notes, fields } = property;
  const row = [prefix + name, type, prefix || renamedTo ? '' : change, notes];
  return [row, ...fields.flatMap((field) => propertyRows(field, `${prefix}  `))];
}
