import { type Diagnostics, type Dict, didYouMean, isList } from '../document/index.ts';
import type { ResourceType } from '../resources/index.ts';
import type { Blueprint, BoundResource } from '../template/index.ts';
import { typeOf } from './types.ts';

const DEPLOYMENTS = ['OS::Heat::SoftwareDeployment', 'OS::Heat::StructuredDeployment'];

/** Checks what a resource takes for granted about others of its template. */
export function checkNeighbours(
  { resources }: Blueprint,
  resource: BoundResource,
  { type }: ResourceType,
  values: Dict,
  found: Diagnostics,
): void {
  if (type === 'OS::Heat::AccessPolicy') checkAllowed(resource, values, resources, found);
  if (DEPLOYMENTS.includes(type)) checkAgent(resource, resources, found);
}

function checkAllowed(
  policy: BoundResource,
  values: Dict,
  resources: Blueprint['resources'],
  found: Diagnostics,
): void {
  const names = values.get('AllowedResources');
  for (const [index, name] of (isList(names) ? names : []).entries()) {
    if (typeof name !== 'string' || resources.has(name)) continue;
    found.error('unknown-resource', `The policy allows "${name}", which is not a resource of this stack.`, {
      span: policy.spanOf(['AllowedResources', index]),
      hint: didYouMean(name, [...resources.keys()]),
    });
  }
}

/** A format that a function works out is left for the run to judge. */
function checkAgent(deployment: BoundResource, resources: Blueprint['resources'], found: Diagnostics): void {
  const target = deployment.nodeAt(['server', 'get_resource']);
  const server = target?.kind === 'scalar' ? resources.get(String(target.value)) : undefined;
  if (!server || typeOf(server)?.type !== 'OS::Nova::Server' || !server.nodeAt(['flavor'])) return;
  const format = server.nodeAt(['user_data_format']);
  if (format && (format.kind !== 'scalar' || format.value === 'SOFTWARE_CONFIG')) return;
  found.error('guests-cannot-reach', `Nothing tells the guest of "${server.name}" to look for deployments.`, {
    span: deployment.spanOf(['server']),
    hint: 'Give the server "user_data_format: SOFTWARE_CONFIG".',
  });
}
