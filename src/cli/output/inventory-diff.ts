import {
  diagnosticData,
  dict,
  fromPlain,
  isDict,
  renderDiagnostic,
  toJson,
  type Value,
} from '../../document/index.ts';
import {
  type Change,
  type ChangeGroup,
  type InventoryDiff,
  listed,
  type NodeStatus,
} from '../../inventory/index.ts';
import type { DiffFlags } from '../definitions/inventory.ts';
import { printValueAsJson } from './outputs.ts';
import { count, oneLine, stdout } from './terminal.ts';

const MAX_NAMES = 6;
const MAX_MAP_LENGTH = 80;

const HEADINGS: Partial<Record<NodeStatus, string>> = {
  added: 'New',
  removed: 'Gone',
  repaired: 'Now rendering',
  'still-broken': 'Rendering neither before nor after',
  broken: 'No longer rendering',
};

export function printDiff({ nodes, groups, errors }: InventoryDiff, flags: DiffFlags): void {
  if (flags.json) {
    const data = nodes.map(({ name, status, changes }) =>
      dict({ name, status, changes: changes.map(changeData) }),
    );
    printValueAsJson(dict({ nodes: data, diagnostics: fromPlain(errors.map(diagnosticData)) }));
    return;
  }
  const names = (all: readonly string[]): string => listed(all, flags.all ? all.length : MAX_NAMES);
  for (const group of groups) {
    stdout.line(stdout.paint('bold', oneLine(`On ${names(group.nodes)}:`)));
    for (const line of groupLines(group, names, flags.all === true)) {
      stdout.line(
        `  ${stdout.paint(line[0] === '+' ? 'green' : line[0] === '-' ? 'red' : 'yellow', oneLine(line))}`,
      );
    }
    stdout.line();
  }
  const having = (wanted: string): string[] =>
    nodes.filter(({ status }) => status === wanted).map(({ name }) => name);
  for (const [status, heading] of Object.entries(HEADINGS)) {
    if (having(status).length > 0)
      stdout.line(`${stdout.paint('bold', `${heading}:`)} ${oneLine(names(having(status)))}\n`);
  }
  for (const error of errors) stdout.line(`${renderDiagnostic(error, stdout.paint)}\n`);
  const tally = ['changed', ...Object.keys(HEADINGS), 'unchanged'].flatMap((status) =>
    having(status).length > 0 ? `${having(status).length} ${status.replace('-', ' ')}` : [],
  );
  stdout.line(`Compared ${count(nodes.length, 'node')}${tally.length > 0 ? ': ' : ''}${tally.join(', ')}.`);
}

function changeData({ section, key, before, after }: Change): Value {
  return dict({
    section,
    key,
    ...(before !== undefined && { before }),
    ...(after !== undefined && { after }),
  });
}

function groupLines(
  { changes }: ChangeGroup,
  names: (all: readonly string[]) => string,
  inFull: boolean,
): string[] {
  const show = (value: Value): string => {
    const text = toJson(value, { unicode: true });
    return isDict(value) && !inFull && text.length > MAX_MAP_LENGTH
      ? `(a map of ${count(leaves(value), 'value')})`
      : text;
  };
  const isName = ({ section }: Change): boolean => section === 'classes' || section === 'applications';
  const lists = ['classes', 'applications'].flatMap((section) =>
    ['+', '-'].flatMap((sign) => {
      const all = changes
        .filter((each) => each.section === section && signOf(each) === sign)
        .map(({ key }) => key);
      return all.length > 0 ? `${sign} ${section}: ${names(all)}` : [];
    }),
  );
  const values = changes
    .filter((each) => !isName(each))
    .map((change) => {
      const { section, key, before, after, varies } = change;
      const label = section === 'parameters' ? key : `${section} ${key}`.trim();
      const sides = [before, after].filter((side) => side !== undefined).map(show);
      return `${signOf(change)} ${label}: ${sides.join(' -> ')}${varies ? ' (on the first; the values differ by node)' : ''}`;
    });
  return [...lists, ...values];
}

function signOf({ before, after }: Change): string {
  return before === undefined ? '+' : after === undefined ? '-' : '~';
}

function leaves(value: Value): number {
  return isDict(value) && value.size > 0
    ? [...value.values()].reduce<number>((sum, each) => sum + leaves(each), 0)
    : 1;
}
