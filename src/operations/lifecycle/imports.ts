import type { Purpose } from '../../plan/index.ts';
import type { Address, ApplyRequest, LifecycleRules } from '../../state/index.ts';
import type { Records } from '../../tree/index.ts';

type Imports = Pick<Extract<Purpose, { is: 'update' }>, 'imports' | 'standingImports'>;

/**
 * What a plan is to import. An entry of `hearth.yaml` that an earlier run had is checked no further, since its object
 * may have been replaced, moved or removed since then.
 * @param rules Those that the stack is to have.
 * @param former Those of its last `up`.
 */
export function importsOfApply(
  request: ApplyRequest,
  records: Records,
  rules: LifecycleRules = {},
  former: LifecycleRules = rules,
): Imports {
  const earlier = new Map(former.imports);
  const taken = new Set(records.all.flatMap(({ address, phase }) => (phase.id === undefined ? [] : address)));
  const isStanding = ([address, id]: readonly [Address, string]): boolean => earlier.get(address) === id;
  const due = (rules.imports ?? []).filter((entry) => {
    const [address, id] = entry;
    const holders = records.withId(id);
    return isStanding(entry)
      ? !taken.has(address) && holders.length === 0
      : !holders.some((holder) => holder.address === address);
  });
  const imports = new Map([...due, ...(request.imports ?? [])]);
  return {
    imports: imports.size > 0 ? imports : undefined,
    standingImports: new Set(due.filter(isStanding).map(([address]) => address)),
  };
}
