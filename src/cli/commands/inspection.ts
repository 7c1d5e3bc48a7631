import {
  didYouMean,
  Failure,
  fail,
  fromPlain,
  type PlainObject,
  printable,
  toJson,
} from '../../document/index.ts';
import { listEvents, listResources, readOutputs, showResource, showStack } from '../../operations/index.ts';
import { toAddress } from '../../state/index.ts';
import type { CloudFlags } from '../flags.ts';
import {
  outputValues,
  printOutputs,
  printValueAsJson,
  valueText,
  warnOfFailedOutputs,
} from '../output/outputs.ts';
import { columns, printJson, printTable, stdout } from '../output/terminal.ts';
import { inSession } from './session.ts';

export function show(name: string, resource: string | undefined, flags: CloudFlags): Promise<void> {
  return resource === undefined ? printStack(name, flags) : printResource(name, resource, flags);
}

async function printResource(name: string, address: string, flags: CloudFlags): Promise<void> {
  const detail = await inSession(flags, (session) => showResource(session, name, toAddress(address)));
  if (flags.json) return printJson(detail);
  const facts = [
    ['resource', detail.resource],
    ['type', detail.type],
    ['id', detail.id ?? ''],
    ['status', detail.status],
    ['reason', detail.reason],
    ['updated', detail.updatedAt],
    ['depends on', detail.dependencies.join(', ')],
    ['dependants', detail.dependants.join(', ')],
  ];
  const valueRows = (values: PlainObject): string[][] =>
    Object.entries(values).map(([key, value]) => [key, toJson(fromPlain(value), { unicode: true })]);
  const sections = Object.entries({
    properties: valueRows(detail.properties),
    attributes: valueRows(detail.attributes),
    'recent events': detail.events.map(({ time, status, reason }) => [time, status, reason]),
  }).flatMap(([heading, rows]) =>
    rows.length > 0 ? [heading, ...columns(rows).map((line) => `  ${line}`)] : [],
  );
  stdout.line([...columns(facts.filter(([, value]) => value)), ...sections].join('\n'));
}

async function printStack(name: string, flags: CloudFlags): Promise<void> {
  const stack = await inSession(flags, (session) => showStack(session, name));
  if (flags.json) return printJson(stack);
  const { holder } = stack;
  const facts = [
    ['name', stack.name],
    ['id', stack.id],
    ['description', stack.description ?? ''],
    ['status', stack.status],
    ['reason', stack.reason],
    [
      'held by',
      holder ? `${holder.user} on ${holder.host} (process ${holder.pid}) since ${holder.since}` : '',
    ],
    ['created', stack.createdAt],
    ['updated', stack.updatedAt],
    ['tags', stack.tags.join(', ')],
    ['protected', stack.protections.map((address) => address || 'the whole stack').join(', ')],
  ];
  const parameters = columns(Object.entries(stack.parameters)).map((line) => `  ${line}`);
  stdout.line([...columns(facts.filter(([, value]) => value)), 'parameters', ...parameters].join('\n'));
}

export async function resources(name: string, flags: CloudFlags): Promise<void> {
  const all = await inSession(flags, (session) => listResources(session, name));
  if (flags.json) return printJson(all);
  printTable(
    ['RESOURCE', 'TYPE', 'STATUS', 'ID', 'REASON'],
    all.map(({ resource, retired, type, status, id, reason }) => [
      resource + (retired ? ' (replaced)' : ''),
      type,
      status,
      id ?? '',
      reason,
    ]),
  );
}

export async function events(name: string, flags: CloudFlags): Promise<void> {
  const all = await inSession(flags, (session) => listEvents(session, name));
  if (flags.json) return printJson(all);
  printTable(
    ['TIME', 'RESOURCE', 'STATUS', 'REASON'],
    all.map(({ time, resource, status, reason }) => [time, resource || `stack ${name}`, status, reason]),
  );
}

export async function outputs(stack: string, name: string | undefined, flags: CloudFlags): Promise<void> {
  const all = await inSession(flags, (session) => readOutputs(session, stack));
  if (name === undefined) {
    warnOfFailedOutputs(all);
    return (flags.json ? printValueAsJson : printOutputs)(outputValues(all, true));
  }
  const output = all.find((one) => one.name === name);
  if (!output) {
    fail('no-such-output', `The stack "${stack}" has no output "${name}".`, {
      hint: didYouMean(
        name,
        all.map((one) => one.name),
      ),
    });
  }
  if (output.errors.length > 0) throw new Failure(output.errors);
  if (flags.json) return printValueAsJson(output.value);
  const text = valueText(output.value);
  stdout.line(stdout.isTerminal ? printable(text) : text);
}
