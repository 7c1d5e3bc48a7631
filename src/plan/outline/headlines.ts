import { counted, listed } from '../../document/index.ts';
import { groupBy } from '../../graph/index.ts';
import { IMPACT_KINDS, type ImpactKind } from '../plan.ts';
import { ALREADY_REPLACED, type PlanSummary } from '../summary.ts';

/** One kind of impact, across all the stacks of a plan. */
export interface Headline {
  readonly kind: ImpactKind;
  /** Such as "200 disks are erased". It holds no user's text. */
  readonly sentence: string;
  /** Such as `web/*` or `ssh (tcp 22)`. */
  readonly subjects: readonly string[];
}

interface Wording {
  readonly one: string;
  readonly many: string;
  readonly verb: string;
}

const WORDINGS: Readonly<Record<ImpactKind, Wording>> = {
  'data-destroyed': { one: 'data store', many: 'data stores', verb: 'destroyed' },
  'disk-erased': { one: 'disk', many: 'disks', verb: 'erased' },
  'server-deleted': { one: 'server', many: 'servers', verb: 'deleted' },
  'server-replaced': { one: 'server', many: 'servers', verb: 'replaced' },
  'server-restarted': { one: 'server', many: 'servers', verb: 'restarted' },
  'address-lost': { one: 'address', many: 'addresses', verb: 'lost' },
  'port-opened': { one: 'port', many: 'ports', verb: 'opened to the world' },
};

/**
 * The impacts that are shown with a detail. For the others, the resource's name says which disk or server is
 * meant.
 */
const WITH_DETAIL: readonly ImpactKind[] = ['address-lost', 'port-opened'];
const MAX_DETAILS = 6;

/** What matters most in the plans, the gravest first. With several stacks, each subject names its stack. */
export function headlinesOf(plans: readonly (PlanSummary & { readonly stack: string })[]): Headline[] {
  const found = plans.flatMap(({ stack, changes }) =>
    changes.flatMap(({ resource, pattern = resource, impacts, alreadyReplaced }) => {
      const prefix = plans.length > 1 ? `${stack}:` : '';
      const suffix = alreadyReplaced ? ` (${ALREADY_REPLACED})` : '';
      return impacts.map((impact) => ({
        ...impact,
        resource: prefix + resource + suffix,
        pattern: prefix + pattern + suffix,
      }));
    }),
  );
  return IMPACT_KINDS.flatMap((kind) =>
    [true, false].flatMap((certain) => {
      const impacts = found.filter((impact) => impact.kind === kind && impact.certain === certain);
      if (impacts.length === 0) return [];
      const subjects = groupBy(impacts, ({ pattern }) => pattern).map((alike) => {
        const resources = new Set(alike.map(({ resource }) => resource));
        const details = WITH_DETAIL.includes(kind)
          ? [...new Set(alike.flatMap(({ what }) => what ?? []))]
          : [];
        const name = resources.size > 1 ? `${alike[0].pattern} x${resources.size}` : alike[0].resource;
        return details.length > 0 ? `${name} (${listed(details, MAX_DETAILS)})` : name;
      });
      return { kind, sentence: sentenceOf(WORDINGS[kind], impacts.length, certain), subjects };
    }),
  );
}

function sentenceOf({ one, many, verb }: Wording, total: number, certain: boolean): string {
  const is = total === 1 ? 'is' : 'are';
  return `${counted(total, one, many)} ${certain ? is : 'may be'} ${verb}`;
}
