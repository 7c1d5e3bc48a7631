import { EVERY_TYPE, generateStack, WITH_READS } from '../generator.ts';
import { type Change, type Outcome, SandboxStack } from './hearth.ts';
import type { Trial } from './trial.ts';

/** What the cloud finishes in the background must not count as a change either. */
const SETTLING_MILLISECONDS = 60_000;

/** A stack that has come up plans no change, and a second `up` sends no write. The same holds after an update. */
export function repeats(trial: Trial) {
  const parts = trial.happens(0.1) ? EVERY_TYPE : WITH_READS;
  return SandboxStack.during({ seed: trial.seed }, async (stack) => {
    for (const [number, step] of ['create', 'update'].entries()) {
      const version = generateStack(trial.seed, number, parts);
      trial.log.push(`\n${step}`);
      trial.logStack(version);
      const outcome = await stack.up(version);
      trial.logOutcome(outcome);
      const [error] = outcome.errors;
      if (error) return trial.violate(`the ${step} failed as ${error.code}`, error.message);
      await judgeRepeat(trial, stack, step, () => stack.up(version));
      if (trial.hasFailed) return;
    }
  });
}

/** @param up Runs again the `up` that has just completed. */
export async function judgeRepeat(
  trial: Trial,
  { world }: SandboxStack,
  step: string,
  up: () => Promise<Outcome>,
) {
  await world.clock.sleep(SETTLING_MILLISECONDS);
  const outcome = await up();
  trial.logOutcome(outcome);
  const { plan = [], errors } = outcome;
  const isAskedFor = plan.some(isAlwaysReplaced);
  trial.meet(isAskedFor ? 'replacement asked for' : `${step} repeated`);

  // Whatever uses a resource that is always replaced changes with it, to a value that is not known yet.
  const unasked = plan.filter((change) => !isAlwaysReplaced(change) && !(isAskedFor && isUncertain(change)));
  for (const { resource, action, properties } of unasked) {
    const detail = properties.map(({ name, before, after }) => `${name}: ${JSON.stringify([before, after])}`);
    trial.violate(`after the ${step}, the plan would ${action} ${resource}`, detail.join('; '));
  }
  if (trial.hasFailed) return;
  // An output that reads `console_urls` asks Nova for a new token each time.
  const [write] = world.writes.filter((request) => !request.endsWith('/remote-consoles'));
  if (errors[0])
    trial.violate(`after the ${step}, a second up failed as ${errors[0].code}`, errors[0].message);
  else if (!isAskedFor && write) trial.violate(`after the ${step}, a second up wrote to the cloud`, write);
}

function isAlwaysReplaced({ type, action, reason }: Change) {
  const isRenewed = type === 'OS::Heat::UpdateWaitConditionHandle' || reason?.includes('replacement_policy');
  return action === 'replace' && isRenewed;
}

function isUncertain({ certain, properties }: Change) {
  return !certain || properties.some((property) => !property.certain);
}
