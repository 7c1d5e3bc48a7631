import { counted, type Diagnostic, type DiagnosticCode, listed, type Span } from '../../document/index.ts';
import { groupBy } from '../../graph/index.ts';
import type { Step } from '../model/ancestry.ts';
import type { Mention } from '../model/definition.ts';
import { type Cohort, type Survey, traceNode } from '../survey.ts';
import { Literal } from '../tree/items.ts';
import { onNodes } from '../wording.ts';
import { isClusterClass } from './classes.ts';
import type { Finding, IsNew } from './finding.ts';
import { keysThatDependOn } from './reordering.ts';

/** A mention that is skipped, and the earlier one that counts. */
interface Repeat {
  readonly first: Step;
  readonly again: Step;
  /** The nodes on which that happens. */
  readonly cohorts: Cohort[];
  /** On the first of the nodes: how many classes merge after the class though they come before `again`. */
  readonly overtaken: number;
}

export interface RedundantMention {
  readonly mention: Mention;
  /** Of the warning that reports it. */
  readonly code: DiagnosticCode;
  /** What it would change if it counted. Its author may have meant that. */
  readonly effect: string | undefined;
}

type Group = [Repeat, ...Repeat[]];

/** The classes that nodes reach more than once. */
export class Repeats {
  readonly #repeats = new Map<Mention, Map<Mention, Repeat>>();
  /** Where the mentions stand that count on some node. One with wildcards stands for several. */
  readonly #effective = new Set<Span>();

  constructor(private readonly survey: Survey) {
    for (const cohort of survey.cohorts) {
      // A needless line in the nodes' own files is a finding in each of those files.
      const isInNodes = cohort.steps.some(
        ({ outcome, through }) => outcome === 'repeated' && through.length === 0,
      );
      if (!isInNodes) this.#add(cohort);
      else
        for (const name of cohort.nodes) this.#add({ ...traceNode(survey.inventory, name), nodes: [name] });
    }
  }

  /** Classes that two branches bring in. */
  dualInheritance(isNew: IsNew): Finding[] {
    const repeats = this.#all().filter(
      (repeat) =>
        !isOwnDoing(repeat) &&
        isNew('dual-inheritance', repeat.again.name, ownerOf(repeat.first), ownerOf(repeat.again)),
    );
    const groups = groupBy(repeats, ({ first, again }) => `${ownerOf(first)} ${ownerOf(again)}`);
    return ranked(groups).map((group) => {
      const [{ again, overtaken }] = group;
      const reached = `${subjectOf(group, 'is', 'are')} reached by more than one path ${onNodes(nodesOf(group))}`;
      const everCounts = group.some((each) => this.#effective.has(each.again.mention.span));
      const effect = this.#effectOf(group, nodesOf(group));
      const order =
        overtaken > 0
          ? `So ${again.name} merges before ${counted(overtaken, 'class', 'classes')} that it would follow from here, and they can override it.`
          : 'Here that changes no order.';
      return {
        ...places(group),
        code: 'dual-inheritance',
        message: `${reached}, and this mention is skipped.${everCounts ? '' : ' It counts on no node.'}${effect}`,
        hint: `A class merges where it is first reached. ${order}`,
        changesValues: effect !== '',
      };
    });
  }

  /** Mentions that earlier lines of the same list make idle, whatever the node. */
  idleMentions(isNew: IsNew): Finding[] {
    const fileOf = ({ again, cohorts }: Repeat): string => again.through.at(-1) ?? cohorts[0]?.nodes[0] ?? '';
    const repeats = this.#all().filter(
      (repeat) => isOwnDoing(repeat) && isNew('ineffective-mention', repeat.again.name, fileOf(repeat)),
    );
    const fileOrClass = ({ again }: Repeat): string => again.through.at(-1) ?? `nodes ${again.name}`;
    return ranked(groupBy(repeats, fileOrClass)).map((group) => {
      const effect = this.#effectOf(group, nodesOf(group));
      return {
        ...places(group),
        code: 'ineffective-mention',
        message: `Listing ${subjectOf(group, 'has', 'has')} no effect ${onNodes(nodesOf(group))}: an earlier entry brings it in.${effect}`,
        hint: 'A class merges only where it is first reached. Remove the line, or remove the earlier path if this is where it should merge.',
        changesValues: effect !== '',
      };
    });
  }

  /**
   * The mentions that count on no node, and can go. One stays if its name has a reference, or if the class reaches
   * it that way, since another value would then make it count.
   */
  redundantMentions(): RedundantMention[] {
    const isFixed = ({ item }: Mention): boolean => item instanceof Literal;
    return [...this.#repeats].flatMap(([mention, known]) => {
      const group = [...known.values()] as Group;
      const isRedundant =
        !this.#effective.has(mention.span) &&
        isFixed(mention) &&
        group.every(({ first }) => isFixed(first.mention));
      const code = group.every(isOwnDoing) ? 'ineffective-mention' : 'dual-inheritance';
      return isRedundant ? { mention, code, effect: this.#effectOf(group).trim() || undefined } : [];
    });
  }

  #add(cohort: Cohort): void {
    const positions = new Map(cohort.lineage.order.map(({ name }, index) => [name, index + 1]));
    const firsts = new Map<string, Step>();
    for (const step of cohort.steps) {
      const first = firsts.get(step.name);
      if (step.outcome === 'merged') firsts.set(step.name, step);
      if (!first) {
        this.#effective.add(step.mention.span);
        continue;
      }
      const overtaken = firsts.size - step.through.length - (positions.get(step.name) ?? 0);
      const known = this.#repeats.get(step.mention) ?? new Map<Mention, Repeat>();
      const repeat = known.get(first.mention) ?? { first, again: step, cohorts: [], overtaken };
      this.#repeats.set(step.mention, known.set(first.mention, repeat));
      repeat.cohorts.push(cohort);
    }
  }

  /**
   * A sentence on the values that would be different if the skipped mentions counted, or nothing if none would.
   * @param named The nodes that the sentence before it names.
   */
  #effectOf(group: Group, named: ReadonlySet<string> = new Set()): string {
    const effect = this.#firstEffect(group);
    if (!effect) return '';
    return ` If it counted, ${listed(effect.keys)} would change${named.size === 1 ? '' : ` on ${effect.node}`}.`;
  }

  #firstEffect(group: Group): { keys: string[]; node: string } | undefined {
    const { inventory, outcomes } = this.survey;
    const cohorts = new Set(group.flatMap((repeat) => repeat.cohorts));
    const familyOf = (cohort: Cohort): unknown => {
      const outcome = outcomes.get(cohort.lineage.node.name);
      return outcome && 'family' in outcome ? outcome.family : cohort;
    };
    for (const [cohort] of groupBy(cohorts, familyOf)) {
      const earlier = group
        .filter((repeat) => repeat.cohorts.includes(cohort))
        .flatMap(({ again }) => mentionsBefore(again, cohort));
      const keys = keysThatDependOn(inventory, cohort.lineage, new Set(earlier)).map((key) => `"${key}"`);
      if (keys.length > 0) return { keys, node: cohort.lineage.node.name };
    }
    return undefined;
  }

  #all(): Repeat[] {
    return [...this.#repeats.values()].flatMap((known) => [...known.values()]);
  }
}

/** The mentions of a class that a node meets before this one. */
function mentionsBefore(again: Step, { steps }: Cohort): Mention[] {
  const mentions = steps.filter(({ name }) => name === again.name).map(({ mention }) => mention);
  return mentions.slice(0, mentions.indexOf(again.mention));
}

/** The path that counts starts from the very list that mentions the class again. */
function isOwnDoing({ first, again }: Repeat): boolean {
  return again.through.every((name, index) => first.through[index] === name);
}

/** First a mention in a cluster's class or a node, then the most classes, then a cluster's, then the furthest out of place. */
function ranked(groups: Group[]): Group[] {
  const ofCluster = (group: readonly Repeat[]): number =>
    Number(group.some(({ again }) => isClusterClass(again.name)));
  const bySite = (group: readonly Repeat[]): number =>
    Number(group.some(({ again }) => again.through.length === 0 || isClusterClass(ownerOf(again))));
  const size = (group: readonly Repeat[]): number => new Set(group.map(({ again }) => again.name)).size;
  const reach = (group: readonly Repeat[]): number =>
    group.reduce((sum, { overtaken }) => sum + overtaken + 1, 0);
  return groups.sort(
    (left, right) =>
      bySite(right) - bySite(left) ||
      size(right) - size(left) ||
      ofCluster(right) - ofCluster(left) ||
      reach(right) - reach(left),
  );
}

function places(group: Group): Pick<Diagnostic, 'severity' | 'span' | 'related'> {
  const related = group.flatMap(({ first, again }) => [
    { span: first.mention.span, message: `counts: ${pathOf(first)}` },
    { span: again.mention.span, message: `skipped: ${pathOf(again)}` },
  ]);
  return { severity: 'warning', span: group[0].again.mention.span, related };
}

function subjectOf(group: readonly Repeat[], singular: string, plural: string): string {
  const names = [...new Set(group.map(({ again }) => again.name))];
  return `${listed(names)} ${names.length > 1 ? plural : singular}`;
}

function nodesOf(group: readonly Repeat[]): Set<string> {
  return new Set(group.flatMap(({ cohorts }) => cohorts.flatMap(({ nodes }) => nodes)));
}

function ownerOf({ through }: Step): string {
  return through.at(-1) ?? 'the node';
}

function pathOf({ through, name }: Step): string {
  return ['node', ...through, name].join(' > ');
}
