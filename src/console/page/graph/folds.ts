import type { Resource } from '../../wire.ts';

/** A stack with no more resources than this is drawn whole. */
const MOST_UNFOLDED = 30;
const SMALLEST_FOLD = 4;

/** One box of the graph: a resource, or several that are alike and do not wait for each other. */
export interface Fold {
  /** The address of its first member. */
  readonly id: string;
  /** Such as `node-*-port`, or else the type. */
  readonly title: string;
  readonly members: readonly [Resource, ...Resource[]];
  /** The length of the longest chain that its members wait for. */
  readonly depth: number;
  /** The ids of the folds that any member waits for. */
  readonly needs: readonly string[];
}

const BY_NAME = new Intl.Collator('en', { numeric: true });

export function sortedByAddress(resources: readonly Resource[]): Resource[] {
  return resources.toSorted((left, right) => BY_NAME.compare(left.address, right.address));
}

/** Folds one stack's resources. Only those at one depth share a fold, so the folds form no cycle. */
export function foldsOf(resources: readonly Resource[]): Fold[] {
  const depths = depthsOf(resources);
  const kindOf = ({ address, type }: Resource): string => `${depths.get(address)} ${type}`;
  const isEnough = (group: readonly Resource[]): boolean =>
    resources.length > MOST_UNFOLDED && group.length >= SMALLEST_FOLD;

  const numbered = grouped(sortedByAddress(resources), (one) => `${kindOf(one)} ${patternOf(one)}`);
  const others = grouped(numbered.filter((group) => !isEnough(group)).flat(), kindOf);
  const groups = [
    ...numbered.filter(isEnough),
    ...others.flatMap((group) => (isEnough(group) ? [group] : group.map((one): Fold['members'] => [one]))),
  ];

  const foldIds = new Map(groups.flatMap((group) => group.map(({ address }) => [address, group[0].address])));
  return groups.map((members) => {
    const [first] = members;
    const isNumbered = members.every((one) => patternOf(one) === patternOf(first));
    const needed = members.flatMap(({ needs }) => needs.flatMap((address) => foldIds.get(address) ?? []));
    return {
      id: first.address,
      title: isNumbered && /[^*]/.test(patternOf(first)) ? patternOf(first) : first.type,
      members,
      depth: depths.get(first.address) ?? 0,
      needs: [...new Set(needed)],
    };
  });
}

function patternOf({ name }: Resource): string {
  return name.replace(/\d+/g, '*');
}

/** Resources come in an order that they can be built in. */
function depthsOf(resources: readonly Resource[]): Map<string, number> {
  const depths = new Map<string, number>();
  for (const { address, needs } of resources)
    depths.set(
      address,
      needs.reduce((deepest, needed) => Math.max(deepest, (depths.get(needed) ?? -1) + 1), 0),
    );
  return depths;
}

function grouped(resources: readonly Resource[], keyOf: (resource: Resource) => string): Fold['members'][] {
  return [...Map.groupBy(resources, keyOf).values()] as [Resource, ...Resource[]][];
}
