import { type Advice, type DiagnosticCode, Diagnostics, type Dict } from '../../document/index.ts';
import { destroyedBy, type Plan, type Step, withType } from '../../plan/index.ts';
import type { AnyProps, ChannelUse, GuestChannel, ObjectType } from '../../resources/index.ts';
import type { Address, ResourceRecord } from '../../state/index.ts';
import { asObject, isExternal } from '../../state/index.ts';
import { knownProps, objectTypeOf, type Records } from '../../tree/index.ts';
import type { Session } from '../session/session.ts';
import type { GuardContext } from './guard.ts';
import { checkDeployments, checkDeploymentsOn } from './unreachable-guests.ts';

interface Gap extends Advice {
  readonly code: DiagnosticCode;
  readonly problem: string;
}

type Use = ChannelUse<AnyProps>;

/** Refuses a plan that would wait for guests who have no way to answer. */
export function checkGuests(plan: Plan, context: GuardContext, diagnostics: Diagnostics): void {
  const { session } = context;
  checkDeployments(plan, context, diagnostics);
  const changing = new Set(
    plan.steps.flatMap(({ action, target }) => (action !== 'keep' && target?.typeName) || []),
  );
  for (const step of plan.steps) {
    const leaving = destroyedBy(step);
    if (leaving) checkAction(session, leaving, 'DELETE', diagnostics);

    if (!step.target) continue;
    const { type, properties, externalId, propertySpans } = withType(step.target);
    if (type.kind !== 'object' || externalId !== null) continue;
    for (const use of usesOf(type, properties)) {
      const isNeeded = use.neededBy?.some(
        (other) => changing.has(other) && !isJudgedByDeployment(other, step),
      );
      if (!isNeeded && !isActive(use, step)) continue;
      const gap = gapIn(session, use.channel) ?? movedListener(session, use, step);
      if (!gap) continue;
      const details = {
        span: propertySpans.get(use.key ?? '') ?? step.span,
        hint: gap.hint,
        remedy: gap.remedy,
      };
      const message = describe(step.address, use, properties, gap);
      if (use.optional && !isNeeded) diagnostics.warn(gap.code, message, details);
      else diagnostics.error(gap.code, message, details);
    }
  }
}

/** Refuses a suspend or a resume that would wait for guests who have no way to answer. */
export function requireGuestChannels(session: Session, records: Records, action: 'SUSPEND' | 'RESUME'): void {
  const diagnostics = new Diagnostics();
  for (const record of records.all) checkAction(session, record, action, diagnostics);
  checkDeploymentsOn(action, session, records, diagnostics);
  diagnostics.throwIfErrors();
}

function checkAction(
  session: Session,
  record: ResourceRecord,
  action: string,
  diagnostics: Diagnostics,
): void {
  const type = objectTypeOf(record);
  for (const use of type && !isExternal(record) ? usesOf(type, record.properties) : []) {
    const gap = use.during?.includes(action) && gapIn(session, use.channel);
    if (gap)
      diagnostics.error(gap.code, describe(record.address, use, record.properties, gap), {
        hint: gap.hint,
        remedy: gap.remedy,
      });
  }
}

/** Whether `checkDeployments` covers this need, so that a deployment to another server is not refused for it. */
function isJudgedByDeployment(neededBy: string, { action, record }: Step): boolean {
  const type = objectTypeOf({ type: neededBy });
  const { heatCredential, isCutOff } = asObject(record)?.notes ?? {};
  return action === 'keep' && Boolean(type?.software?.isDeployment && (heatCredential || isCutOff));
}

function usesOf(type: ObjectType, properties: Dict): readonly Use[] {
  const props = type.guest?.channels && knownProps(type, properties);
  return (props && type.guest?.channels?.(props)) ?? [];
}

function isActive({ during = ['CREATE', 'UPDATE'] }: Use, { action, record }: Step): boolean {
  if (action === 'keep') return false;
  const finishesCreate = record?.phase.is === 'incomplete';
  return during.includes(action === 'update' && !finishesCreate ? 'UPDATE' : 'CREATE');
}

function gapIn({ guests, cloud }: Session, channel: GuestChannel): Gap | undefined {
  if (channel === 'listener' && !guests?.urls) {
    const problem = 'calls Hearth back, and nothing is listening';
    return { code: 'guests-cannot-reach', problem, remedy: { action: 'listen' } };
  }
  if (channel === 'domain' && !guests?.domain) {
    const problem = 'logs in to Keystone, and no stack domain is configured';
    return { code: 'no-stack-domain', problem, remedy: { action: 'configure-stack-domain' } };
  }
  if (channel === 'swift' && !cloud.swift.isInCatalog) {
    const problem = 'goes through Swift, which this cloud does not have';
    return { code: 'missing-service', problem, hint: 'Use a transport that calls Hearth back.' };
  }
  return undefined;
}

/**
 * Finds a listener at another address than the guest was given. Only a command's counts: a service's old
 * names may still lead to it.
 */
function movedListener({ guests }: Session, { channel }: Use, { action, record }: Step): Gap | undefined {
  const known = asObject(record)?.notes?.listener;
  if (!guests?.isPassing || channel !== 'listener' || action === 'replace') return undefined;
  if (known === undefined || known === guests.urls?.cfn) return undefined;
  const problem = `calls ${known}, and this run listens at ${guests.urls?.cfn}`;
  return { code: 'guests-cannot-reach', problem, hint: 'Listen at the address that the guest knows.' };
}

function describe(
  address: Address,
  { key, user = 'The guest' }: Use,
  properties: Dict,
  { problem }: Gap,
): string {
  return `${user} of "${address}"${key ? ` (${properties.get(key)})` : ''} ${problem}.`;
}
