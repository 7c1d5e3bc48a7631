import { fail } from '../document/index.ts';
import type { Inventory } from '../inventory/index.ts';
import { lastFailures, type Session } from '../operations/index.ts';
import { explanationOf, parametersOf } from './inventory.ts';
import { driftOf, type LookedAtPlan, planOf } from './plans.ts';
import { resourcesOf, resourceValuesOf } from './resources.ts';
import { differenceOf, eventsOf, runsOf, timelineOf } from './runs.ts';
import { overviewOf, valuesOf } from './stacks.ts';

export interface Sources {
  readonly session: Session;
  /** The stacks that there are files for. They need not exist yet. */
  readonly planned: readonly string[];
  plan(stack: string): Promise<LookedAtPlan>;
  /** Opens it afresh, so that an edit shows. */
  readonly inventory?: (() => Inventory) | undefined;
  readonly showsNodeSecrets: boolean;
}

type Question = (sources: Sources, given: (name: string) => string) => unknown;

/** By path. */
export const QUESTIONS: Readonly<Record<string, Question>> = {
  '/api/overview': ({ session, planned, inventory }) => overviewOf(session, planned, inventory !== undefined),
  '/api/resources': ({ session }, given) => resourcesOf(session, given('stack')),
  '/api/resource': ({ session }, given) => resourceValuesOf(session, given('stack'), given('address')),
  '/api/failures': ({ session }, given) => lastFailures(session, given('stack')),
  '/api/runs': ({ session }, given) => runsOf(session, given('stack')),
  '/api/difference': ({ session }, given) =>
    differenceOf(session, given('stack'), [Number(given('before')), Number(given('run'))]),
  '/api/events': ({ session }, given) => eventsOf(session, given('stack')),
  '/api/values': ({ session }, given) => valuesOf(session, given('stack')),
  '/api/timeline': ({ session }, given) => timelineOf(session, given('stack'), Number(given('run'))),
  '/api/plan': async ({ plan }, given) => planOf(await plan(given('stack'))),
  '/api/drift': ({ session }, given) => driftOf(session, given('stack')),
  '/api/nodes': (sources) => modelIn(sources).nodeNames.sort(),
  '/api/parameters': (sources, given) =>
    parametersOf(modelIn(sources), given('node'), sources.showsNodeSecrets),
  '/api/explanation': (sources, given) =>
    explanationOf(modelIn(sources), given('node'), given('key').split('\n'), sources.showsNodeSecrets),
};

function modelIn({ inventory }: Sources): Inventory {
  return (
    inventory?.() ??
    fail('node-not-found', 'The console was started with no inventory.', { hint: 'Add -b FOLDER.' })
  );
}
