import type { Diagnostic } from '../../document/index.ts';
import { groupBy } from '../group.ts';
import type { Step } from '../model/ancestry.ts';
import type { Mention } from '../model/definition.ts';
import type { Lineage } from '../model/lineage.ts';
import { counted, listed, onNodes } from '../wording.ts';
import { isClusterClass } from './classes.ts';

/** A mention that is skipped, and the earlier one that counts. */
interface Repeat {
  readonly first: Step;
  readonly again: Step;
  readonly nodes: Set<string>;
  /** On the first of the nodes: how many classes merge after the class though they come before `again`. */
  readonly overtaken: number;
}

/** Collects, over many nodes, the classes that are reached more than once. */
export class Repeats {
  readonly #repeats = new Map<Mention, Map<Mention, Repeat>>();
  readonly #effective = new Set<Mention>();

  check({ node, order }: Lineage, steps: readonly Step[]): void {
    const positions = new Map(order.map(({ name }, index) => [name, index + 1]));
    const firsts = new Map<string, Step>();
    for (const step of steps) {
      const first = firsts.get(step.name);
      if (step.outcome === 'merged') {
        firsts.set(step.name, step);
        this.#effective.add(step.mention);
      }
      if (!first) continue;
      const overtaken = firsts.size - step.through.length - (positions.get(step.name) ?? 0);
      const known = this.#repeats.get(step.mention) ?? new Map<Mention, Repeat>();
      const repeat = known.get(first.mention) ?? { first, again: step, nodes: new Set(), overtaken };
      this.#repeats.set(step.mention, known.set(first.mention, repeat));
      repeat.nodes.add(node.name);
    }
  }

  /** Classes that two branches bring in. */
  dualInheritance(): Diagnostic[] {
    const repeats = this.#all().filter((repeat) => !isOwnDoing(repeat));
    const groups = groupBy(repeats, ({ first, again }) => `${ownerOf(first)} ${ownerOf(again)}`);
    return ranked(groups).map((group) => {
      const [{ again, overtaken }] = group;
      const reached = `${subjectOf(group, 'is', 'are')} reached by more than one path ${onNodes(nodesOf(group))}`;
      const everCounts = group.some((each) => this.#effective.has(each.again.mention));
      const effect =
        overtaken > 0
          ? `So ${again.name} merges before ${counted(overtaken, 'class', 'classes')} that it would follow from here, and they can override it.`
          : 'Here that changes no order.';
      return {
        ...places(group),
        code: 'dual-inheritance',
        message: `${reached}, and this mention in ${ownerOf(again)} is skipped.${everCounts ? '' : ' It counts on no node.'}`,
        hint: `A class merges where it is first reached. ${effect}`,
      };
    });
  }

  /** Mentions that earlier lines of the same list make idle, whatever the node. */
  idleMentions(): Diagnostic[] {
    const repeats = this.#all().filter(isOwnDoing);
    const fileOrClass = ({ again }: Repeat): string => again.through.at(-1) ?? `nodes ${again.name}`;
    return ranked(groupBy(repeats, fileOrClass)).map((group) => ({
      ...places(group),
      code: 'ineffective-mention',
      message: `Listing ${subjectOf(group, 'has', 'has')} no effect ${onNodes(nodesOf(group))}: an earlier entry brings it in.`,
      hint: 'A class merges only where it is first reached. Remove the line, or remove the earlier path if this is where it should merge.',
    }));
  }

  #all(): Repeat[] {
    return [...this.#repeats.values()].flatMap((known) => [...known.values()]);
  }
}

/** The path that counts starts from the very list that mentions the class again. */
function isOwnDoing({ first, again }: Repeat): boolean {
  return again.through.every((name, index) => first.through[index] === name);
}

/** First a cluster's class, then a mention in a cluster's class or a node, then the furthest out of place. */
function ranked(groups: [Repeat, ...Repeat[]][]): [Repeat, ...Repeat[]][] {
  const ofCluster = (group: readonly Repeat[]): number =>
    Number(group.some(({ again }) => isClusterClass(again.name)));
  const bySite = (group: readonly Repeat[]): number =>
    Number(group.some(({ again }) => again.through.length === 0 || isClusterClass(ownerOf(again))));
  const reach = (group: readonly Repeat[]): number =>
    group.reduce((sum, { overtaken }) => sum + overtaken + 1, 0);
  return groups.sort(
    (left, right) =>
      ofCluster(right) - ofCluster(left) || bySite(right) - bySite(left) || reach(right) - reach(left),
  );
}

function places(group: readonly [Repeat, ...Repeat[]]): Pick<Diagnostic, 'severity' | 'span' | 'related'> {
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
  return new Set(group.flatMap(({ nodes }) => [...nodes]));
}

function ownerOf({ through }: Step): string {
  return through.at(-1) ?? 'the node';
}

function pathOf({ through, name }: Step): string {
  return ['node', ...through, name].join(' > ');
}
