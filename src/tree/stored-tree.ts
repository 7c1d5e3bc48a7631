import { walk } from '../graph/index.ts';
import type { BoundResource } from '../template/index.ts';
import { typeNameOf } from './evaluate.ts';
import { typeNamed } from './instance.ts';
import { reopenNested } from './nesting.ts';
import { dependencyGraph } from './ordering.ts';
import type { Records } from './records.ts';
import type { Scope } from './scope.ts';

/** Fills `scope` with the stack's current objects, so that its outputs can be read. */
export function resolveStored(scope: Scope, records: Records): Promise<void> {
  return walk(dependencyGraph(scope.blueprint), async (name) => {
    const resource = scope.blueprint.resources.get(name) as BoundResource;
    const [record] = records.named(scope.id ?? '', name);
    if (record?.phase.id === undefined || record.type !== typeNameOf(resource)) return;
    scope.context.secrets.addRecord(record);
    const type = typeNamed(record.type);
    if (type.kind === 'object') return scope.setResolved(name, { kind: 'object', type, record });

    const nested = await reopenNested(scope, resource, type, record, records);
    if (!nested) return;
    await resolveStored(nested.scope, records);
    scope.setResolved(name, { kind: 'nested', type, scope: nested.scope, data: nested.nest.data });
  });
}
