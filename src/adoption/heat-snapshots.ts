import { type Dict, isDict, type PlainObject, toPlain, toText } from '../document/index.ts';
import { findType } from '../resources/index.ts';
import { type Address, childAddress, ROOT, type Snapshot, type SnapshotPart } from '../state/index.ts';
import type { StackInputs } from '../template/index.ts';
import type { Records } from '../tree/index.ts';
import { dictIn, inputsIn, timeOf } from './heat-reader.ts';

/** Heat's snapshots in Hearth's form, oldest first. Their inputs are the stack's first revisions. */
export function adoptSnapshots(
  all: readonly Dict[],
  records: Records,
): { snapshot: Snapshot; inputs: StackInputs }[] {
  const text = (one: Dict, key: string): string => toText(one.get(key) ?? '');
  const timeOfSnapshot = (one: Dict): number => timeOf(text(one, 'creation_time'));
  const types = new Map(records.objects.map(({ declaredType, type }) => [declaredType, type]));
  return all
    .toSorted((left, right) => timeOfSnapshot(left) - timeOfSnapshot(right))
    .map((one, index) => {
      const [id, exported] = [text(one, 'id'), dictIn(one, 'data')];
      const snapshot = {
        id,
        name: text(one, 'name') || id,
        revision: index + 1,
        complete: text(one, 'status') === 'COMPLETE' && exported.has('template'),
        createdAt: timeOfSnapshot(one),
        parts: partsIn(exported, ROOT, types),
      };
      return { snapshot, inputs: inputsIn(exported) };
    });
}

/** @param types The built-in type that each of the template's names for a type stands for. */
function partsIn(exported: Dict, stack: Address, types: ReadonlyMap<string, string>): SnapshotPart[] {
  return [...dictIn(exported, 'resources')].flatMap(([name, resource]) => {
    if (!isDict(resource)) return [];
    const address = childAddress(stack, toText(name));
    if (resource.has('resources')) return partsIn(resource, address, types);
    const declared = toText(resource.get('type') ?? '');
    const type = findType(types.get(declared) ?? declared);
    if (type?.kind !== 'object') return [];
    const saved = type.snapshots?.fromHeat?.(toPlain(dictIn(resource, 'resource_data')) as PlainObject);
    return saved ? { address, type: type.type, label: address, saved } : [];
  });
}
