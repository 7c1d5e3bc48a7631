import type { Diagnostics } from '../../document/index.ts';
import type { Plan, Step } from '../../plan/index.ts';
import { dataLostBy, destroyedBy, goesBack, isLeftover, losesData } from '../../plan/index.ts';
import type { Address, ResourceRecord } from '../../state/index.ts';
import { covers, hasProtections, isExternal, isWithin, type StackRecord } from '../../state/index.ts';
import { inSyntaxAt } from '../../template/index.ts';
import { objectTypeOf } from '../../tree/index.ts';
import type { GuardContext } from './guard.ts';

export function refuseDataLoss(plan: Plan, _context: GuardContext, diagnostics: Diagnostics): void {
  // A destroy is not refused, since deleting everything is what the user has asked for.
  if (plan.purpose.is === 'destroy') return;
  // A restore or a rollback may overwrite an object's contents, since that is its purpose.
  const isGoingBack = goesBack(plan.purpose);
  for (const step of plan.steps.filter(losesData)) {
    if (isGoingBack && step.action === 'update') continue;
    const lost = dataLostBy(step).map(({ what }) => what.replace(/^its /, 'the '));
    diagnostics.error(
      'data-loss',
      `The plan ${step.certain ? 'destroys' : 'may destroy'} ${lost.join(' and ')} of the resource "${step.address}".`,
      {
        span: step.span,
        hint: `If that is meant, add --allow-data-loss. ${howToKeep(step)}`,
      },
    );
  }
}

/** Refuses a plan in which the cloud would delete, along with another object, one that is meant to stay. */
export function refuseIndirectDeletion(plan: Plan, _context: GuardContext, diagnostics: Diagnostics): void {
  for (const step of plan.steps) {
    const { address, record, goesWith } = step;
    const promise = record && goesWith && whyItShouldStay(step, record);
    if (!promise) continue;
    diagnostics.error(
      'retained',
      `"${address}" ${promise}, but the cloud would delete it along with "${goesWith.address}".`,
      { span: step.span, hint: howToKeep(step) },
    );
  }
}

export function refuseProtected(plan: Plan, { stack }: GuardContext, diagnostics: Diagnostics): void {
  for (const step of hasProtections(stack) ? plan.steps : []) {
    const protection = protectionOf(step.address, stack);
    const harm = protection === undefined ? undefined : forbiddenHarm(step);
    if (!harm) continue;
    diagnostics.error('protected', `"${step.address}" is protected, and ${harm}.`, {
      span: step.span,
      ...(stack.rules?.protect?.includes(protection ?? '')
        ? { hint: `To allow it, take "${protection}" out of the stack's "protect" in hearth.yaml.` }
        : { remedy: { action: 'unprotect', stack: stack.name, address: protection ?? '' } }),
    });
  }
}

/** The protection that covers the address, whether `hearth.yaml` or `hearth protect` set it. */
export function protectionOf(address: Address, { protections, rules }: StackRecord): string | undefined {
  return (
    rules?.protect?.find((pattern) => covers(pattern, address)) ??
    protections.find((one) => isWithin(address, one))
  );
}

function forbiddenHarm(step: Step): string | undefined {
  const { action, certain, record, goesWith, losses = [] } = step;
  if (!record || !objectTypeOf(record)) return undefined;
  const would = certain ? 'would' : 'may';
  const lost = losses.filter(({ isOlder }) => isOlder || !isLeftover(record)).map(({ what }) => what);
  if (goesWith && !isLeftover(record)) return `the cloud would delete it along with "${goesWith.address}"`;
  if (destroyedBy(step) && !isLeftover(record)) return `the plan ${would} ${action} it`;
  return lost.length > 0 ? `the plan ${would} erase ${lost.join(' and ')}` : undefined;
}

function whyItShouldStay(step: Step, record: ResourceRecord): string | undefined {
  // A retained link is exempt. Templates retain an attachment only to skip the detaching, and nothing is lost
  // with it.
  if (objectTypeOf(record)?.deletion?.isLink)
    return step.action === 'keep' ? 'is still in the template' : undefined;
  if (isExternal(record)) return "is not the stack's to delete";
  if (record.deletionPolicy === 'Snapshot') return 'is to be copied before it is deleted';
  if (destroyedBy(step)) return undefined;
  return step.action === 'keep' || step.action === 'update'
    ? 'is still in the template'
    : 'is to be retained';
}

function howToKeep(step: Step): string {
  const { record, goesWith } = step;
  const volume = dataLostBy(step).find(({ id }) => goesWith || id !== record?.phase.id);
  const owner = goesWith ?? record;
  if (volume && owner && objectTypeOf(owner)?.deletion?.contents) {
    const command = `openstack server volume set --preserve-on-termination ${owner.phase.id} ${volume.id}`;
    return `To keep the volume, first run "${command}".`;
  }
  if (goesWith) return `Keep "${goesWith.address}" too, or let both be deleted.`;
  if (record && objectTypeOf(record)?.secrets?.savedSecret)
    return 'To keep the secret, first save it through an output.';
  return step.action === 'update'
    ? 'To keep the data, first make a backup.'
    : inSyntaxAt(step.span, 'To keep the data, first apply "deletion_policy: Retain".');
}
