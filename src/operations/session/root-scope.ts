import type { Diagnostics, Value } from '../../document/index.ts';
import { findType } from '../../resources/index.ts';
import type { StackRecord } from '../../state/index.ts';
import { loadBlueprint, needsZones, type StackInputs } from '../../template/index.ts';
import { Budget, Evaluator, FRESH_ID, type Observer, Scope } from '../../tree/index.ts';
import type { Session } from './session.ts';

/** The root of the tree that `inputs` describe, with no resource visited yet. */
export async function rootScope(
  session: Session,
  stack: StackRecord,
  inputs: StackInputs,
  observer: Observer,
  warnings?: Diagnostics,
): Promise<Scope> {
  const identity = {
    name: stack.name,
    id: stack.revision === undefined ? FRESH_ID : stack.id,
    projectId: session.cloud.identity.projectId,
    zones: needsZones(inputs) ? await availabilityZones(session) : undefined,
  };
  const blueprint = loadBlueprint(inputs, identity, warnings, (name) => findType(name) !== undefined);
  const regions = { own: session.cloud.identity.region, orchestrated: session.cloud.remotes.regions };
  const budget = session.memory && new Budget(session.memory, `values of ${stack.id}`);
  budget?.keep(inputs.files);
  budget?.keepBlueprint(blueprint);
  return new Scope(
    {
      evaluator: new Evaluator(observer, budget),
      secrets: session.secrets,
      mostResources: session.mostResources,
      regions,
    },
    blueprint,
    identity,
  );
}

async function availabilityZones({ cloud }: Session): Promise<Value> {
  const zones = await cloud.compute.list<{ zoneName: string }>(
    ['os-availability-zone'],
    'availabilityZoneInfo',
  );
  return zones.map(({ zoneName }) => zoneName);
}
