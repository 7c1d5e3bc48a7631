import {
  counted,
  type Diagnostic,
  type Diagnostics,
  didYouMean,
  fail,
  fromPlain,
  listed,
  MASK,
  type Plain,
  type Span,
  toPlain,
} from '../document/index.ts';
import {
  listResources,
  type Preview,
  type ResourceSummary,
  readOutputs,
  type Session,
} from '../operations/index.ts';
import type { Change } from '../plan/index.ts';
import { pathText } from '../resources/index.ts';
import type { SandboxObject } from '../sandbox/index.ts';
import { matchOf, toAddress } from '../state/index.ts';
import { type Mismatch, mismatches } from './matchers.ts';
import type { Expectations, Expected, ExpectedError, PlanList } from './model.ts';

const CODE = 'unmet-expectation';
const LONGEST_VALUE = 400;

const PLAN_VERBS: Readonly<Record<PlanList, string>> = {
  create: 'create',
  update: 'update',
  replace: 'replace',
  delete: 'delete',
  forget: 'forget',
  lose_data: 'lose the data of',
};

/** Whether one of a run's errors is the expected one. */
export function isExpected({ code, message }: ExpectedError, error: Diagnostic): boolean {
  return (!code || error.code === code) && error.message.includes(message ?? '');
}

/** Such as `the error data-loss, saying "volume"`. */
export function describeError({ code, message }: ExpectedError): string {
  return [code ? `the error ${code}` : 'an error', message && `saying "${message}"`]
    .filter(Boolean)
    .join(' ');
}

/** @param preview Absent if the run was refused before it had a plan. */
export function checkPlan(
  expected: Expectations['plan'],
  preview: Preview | undefined,
  found: Diagnostics,
): void {
  for (const { name: list, value: patterns, span } of expected) {
    if (!preview) {
      found.error(CODE, 'The run was refused before it had a plan.', { span });
      continue;
    }
    const isOf = (pattern: string, { resource }: Change): boolean =>
      matchOf(pattern, toAddress(resource)) !== undefined;
    const changes = preview.changes.filter(({ action, losses }) =>
      list === 'lose_data' ? losses.length > 0 : action === list,
    );
    const extra = changes.filter((change) => !patterns.some((pattern) => isOf(pattern, change)));
    if (extra.length > 0)
      found.error(CODE, `The plan would ${PLAN_VERBS[list]} ${listed(extra.map(describeChange), 5)}.`, {
        span,
      });
    for (const pattern of patterns.filter((one) => !changes.some((change) => isOf(one, change)))) {
      const other = preview.changes.find((change) => isOf(pattern, change));
      const hint = other
        ? `It would ${other.action} "${other.resource}".`
        : didYouMean(
            pattern,
            changes.map(({ resource }) => resource),
          );
      found.error(CODE, `The plan would not ${PLAN_VERBS[list]} "${pattern}".`, { span, hint });
    }
  }
}

/** A change's resource, with the properties that differ. */
export function describeChange({ resource, action, properties }: Change): string {
  const isChanged = (action === 'update' || action === 'replace') && properties.length > 0;
  return isChanged ? `"${resource}" (${properties.map(({ name }) => name).join(', ')})` : `"${resource}"`;
}

/** Checks the stack's outputs, and the cloud's objects, once a run has ended. */
export async function checkResults(
  { outputs, objects, counts }: Expectations,
  session: Session,
  stack: string,
  inCloud: readonly SandboxObject[],
  found: Diagnostics,
): Promise<void> {
  for (const count of counts) checkCount(count, inCloud, found);
  if (outputs.length + objects.length === 0) return;

  // A run that is refused at the outset makes no stack.
  const exists = (await session.store.stacks(stack)).length > 0;
  const resources = exists ? (await listResources(session, stack)).filter(({ retired }) => !retired) : [];
  const idOf = (address: string, span: Span): string => idAt(resources, address, span);

  const values = exists && outputs.length > 0 ? await readOutputs(session, stack) : [];
  for (const { name, value: matcher, span } of outputs) {
    found.attempt(() => {
      const hint = didYouMean(
        name,
        values.map((one) => one.name),
      );
      const output =
        values.find((one) => one.name === name) ??
        fail(CODE, `The stack has no output "${name}".`, { span, hint });
      const [error] = output.errors;
      if (error) fail(CODE, `The output "${name}" has no value. ${error.message}`, { span });
      for (const mismatch of mismatches(matcher, toPlain(output.value), idOf))
        report(`The output "${name}"`, mismatch, Boolean(output.secret), found);
    });
  }

  for (const { name: address, value: matcher, span } of objects.flatMap((one) => expand(one, resources))) {
    found.attempt(() => {
      const id = idOf(address, span);
      const object =
        inCloud.find((one) => one.id === id) ??
        fail(CODE, `"${address}" has no object of its own in the cloud.`, { span });
      for (const mismatch of mismatches(matcher, readableBody(object), idOf)) {
        const isSecret = session.secrets.appearIn(fromPlain(mismatch.actual));
        report(`The ${object.kind} of "${address}"`, mismatch, isSecret, found);
      }
    });
  }
}

/** The expectation for each resource that its pattern matches. With none it stays as it is, and so fails. */
function expand<T>(expected: Expected<T>, resources: readonly ResourceSummary[]): Expected<T>[] {
  const matches = resources.filter(({ resource }) => matchOf(expected.name, toAddress(resource)));
  return matches.length > 0 ? matches.map(({ resource }) => ({ ...expected, name: resource })) : [expected];
}

function checkCount(
  { name: kind, value, span }: Expected<number>,
  inCloud: readonly SandboxObject[],
  found: Diagnostics,
): void {
  const { length } = inCloud.filter((object) => object.kind === kind);
  if (length !== value) found.error(CODE, `The cloud has ${counted(length, kind)}, not ${value}.`, { span });
}

function idAt(resources: readonly ResourceSummary[], address: string, span: Span): string {
  const id = resources.find(({ resource }) => resource === address)?.id;
  if (id) return id;
  const hint = didYouMean(
    address,
    resources.map(({ resource }) => resource),
  );
  return fail(CODE, `The stack has no resource "${address}" with an id.`, { span, hint });
}

/** An object as its API shows it, but with a server's user data as text. */
function readableBody({ body }: SandboxObject): Plain {
  const { user_data: encoded } = body;
  return (
    typeof encoded === 'string' ? { ...body, user_data: Buffer.from(encoded, 'base64').toString() } : body
  ) as Plain;
}

function report(
  subject: string,
  { span, path, actual, wanted, hint }: Mismatch,
  isSecret: boolean,
  found: Diagnostics,
): void {
  const text = isSecret ? MASK : JSON.stringify(actual ?? null);
  const shown = text.length > LONGEST_VALUE ? `${text.slice(0, LONGEST_VALUE)}…` : text;
  const part = `"${pathText(path)}"`;
  const message =
    actual === undefined
      ? `${subject} has no ${part}.`
      : `${subject} ${path.length > 0 ? `has ${shown} as ${part}, which` : `is ${shown}, but`} should ${wanted}.`;
  found.error(CODE, message, { span, hint: isSecret ? undefined : hint });
}
