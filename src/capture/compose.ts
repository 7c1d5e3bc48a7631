import { compareText } from '../document/index.ts';
import { groupBy, Multimap } from '../graph/index.ts';
import type { Fields, Reference } from '../resources/index.ts';
import { type Draft, nounFor } from './drafts.ts';
import { Namer } from './names.ts';
import { describeOutsiders, keyOf, type Outsider, targetOf } from './outsiders.ts';
import { mapReferences } from './properties.ts';
import type { ProjectSurvey } from './survey.ts';
import { Call, type TemplateEntry, type TemplateParts } from './text.ts';

export interface Composition extends TemplateParts {
  /** The id to import for each resource that the template owns. */
  readonly imports: Readonly<Record<string, string>>;
}

/** The objects to write, each with the name that it should have in place of its own. */
export type Chosen = ReadonlyMap<Draft, string | undefined>;

/** Names and orders the chosen objects, and turns their references into functions. */
export async function compose(
  chosen: Chosen,
  byId: ReadonlyMap<string, Draft>,
  survey: ProjectSurvey,
): Promise<Composition> {
  const ownTarget = (reference: Reference): Draft | undefined => {
    const target = targetOf(reference, byId);
    return target && chosen.has(target) ? target : undefined;
  };
  const { drafts, circular } = inOrder([...chosen.keys()], ownTarget);
  const foreign = drafts
    .flatMap(({ references }) => references)
    .filter((reference) => !ownTarget(reference) && !targetOf(reference, byId)?.wellKnownAs);
  const outsiders = await describeOutsiders(foreign, byId, survey);
  const externals = outsiders.filter(({ type }) => type);
  const names = nameResources(drafts, externals, chosen, byId);
  const parameters = nameParameters(
    outsiders.filter(({ type }) => !type),
    drafts,
    names,
  );

  const calls = new Map<string, Call>();
  for (const [{ reference }, name] of parameters) calls.set(keyOf(reference), new Call('get_param', name));
  for (const external of externals)
    calls.set(keyOf(external.reference), new Call('get_resource', names.get(external)));
  const resolve = (reference: Reference): unknown => {
    const target = ownTarget(reference);
    if (!target) return targetOf(reference, byId)?.wellKnownAs ?? calls.get(keyOf(reference));
    if (circular.has(reference)) return reference.id;
    const attribute = target.comesWith?.[reference.id];
    return attribute
      ? new Call('get_attr', [names.get(target), attribute])
      : new Call('get_resource', names.get(target));
  };

  const resourceOf = (draft: Draft): TemplateEntry => {
    const properties = mapReferences(draft.properties, resolve) as Fields;
    const cycles = draft.references.filter((reference) => circular.has(reference));
    return {
      name: names.get(draft) ?? '',
      omissions: [
        ...draft.omissions,
        ...cycles.map(({ id }) => `a reference to ${id}, which is an id since it would close a cycle`),
      ],
      body: {
        type: draft.type.type,
        depends_on: names.get(byId.get(draft.dependsOn ?? '') as Draft),
        properties: Object.keys(properties).length > 0 ? properties : undefined,
      },
    };
  };
  return {
    parameters: [...parameters].map(([{ reference, spelling }, name]) => ({
      name,
      body: { type: 'string', default: spelling, constraints: [{ custom_constraint: reference.kind }] },
    })),
    resources: [
      ...externals.map((one) => ({
        name: names.get(one) ?? '',
        body: { type: one.type, external_id: one.reference.id },
      })),
      ...drafts.map(resourceOf),
    ],
    imports: Object.fromEntries(drafts.map((draft) => [names.get(draft), draft.importId ?? draft.id])),
  };
}

/** Keeps each type together, after the types that it refers to, and finds the references that close a cycle. */
function inOrder(
  unordered: readonly Draft[],
  ownTarget: (reference: Reference) => Draft | undefined,
): { drafts: Draft[]; circular: Set<Reference> } {
  const byName = (left: Draft, right: Draft): number =>
    compareText(left.type.type, right.type.type) ||
    compareText(left.live.name ?? '', right.live.name ?? '') ||
    compareText(left.id, right.id);
  const sorted = unordered.toSorted(byName);
  const circular = new Set<Reference>();
  /** A draft that is being visited has no depth yet. */
  const depths = new Map<Draft, number | undefined>();
  const depthOf = (draft: Draft): number | undefined => {
    if (depths.has(draft)) return depths.get(draft);
    depths.set(draft, undefined);
    let depth = 0;
    for (const reference of draft.references) {
      const target = ownTarget(reference);
      const below = target ? depthOf(target) : -1;
      if (below === undefined) circular.add(reference);
      else depth = Math.max(depth, below + 1);
    }
    depths.set(draft, depth);
    return depth;
  };
  const types = groupBy(sorted, ({ type }) => type).map((members) => ({
    members,
    section: sectionOf(members[0]),
    depth: members.reduce((deepest, draft) => Math.max(deepest, depthOf(draft) ?? 0), 0),
  }));
  return {
    drafts: types
      .sort((left, right) => left.section - right.section || left.depth - right.depth)
      .flatMap(({ members }) => members),
    circular,
  };
}

/** A template reads best with its networks first and its load balancers last. */
function sectionOf({ type: { type } }: Draft): number {
  return Number(type.startsWith('OS::Octavia::')) - Number(type.startsWith('OS::Neutron::'));
}

/** The only image is `image`. Of several, each is named after the one resource that uses it, or else after its default. */
function nameParameters(
  outsiders: readonly Outsider[],
  drafts: readonly Draft[],
  names: ReadonlyMap<Draft | Outsider, string>,
): Map<Outsider, string> {
  const users = new Multimap<string, Draft>();
  for (const draft of drafts) for (const reference of draft.references) users.add(keyOf(reference), draft);
  const calledBy = ({ reference, called }: Outsider): string => {
    const [user, other] = users.get(keyOf(reference));
    return (user && !other && names.get(user)) || called;
  };
  const namer = new Namer();
  const named = groupBy(outsiders, ({ noun }) => noun).flatMap((alike) =>
    alike.map(
      (one) => [one, namer.name({ ...one, called: alike.length > 1 ? calledBy(one) : '' }, true)] as const,
    ),
  );
  return new Map(named);
}

/** An object with no name is named after the nearest one that it serves. */
function nameResources(
  drafts: readonly Draft[],
  externals: readonly Outsider[],
  chosen: Chosen,
  byId: ReadonlyMap<string, Draft>,
): Map<Draft | Outsider, string> {
  const calledBy = (draft: Draft): string => chosen.get(draft) ?? draft.live.name ?? '';
  const namer = new Namer();
  const names = namer.nameAll<Draft | Outsider>([...drafts.filter(calledBy), ...externals], (one) =>
    'live' in one ? { called: calledBy(one), noun: nounFor(one.type) } : one,
  );
  for (const draft of drafts.filter((one) => !calledBy(one))) {
    let served = byId.get(draft.belongsTo ?? '');
    while (served && !calledBy(served)) served = byId.get(served.belongsTo ?? '');
    const called = served ? (names.get(served) ?? calledBy(served)) : '';
    names.set(draft, namer.name({ called, noun: nounFor(draft.type) }, true));
  }
  return names;
}
