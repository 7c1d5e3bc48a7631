import { groupBy } from '../graph/index.ts';
import { nounOf, type Reference } from '../resources/index.ts';
import { type Draft, nounFor, typeProviding } from './drafts.ts';
import type { ProjectSurvey } from './survey.ts';

/** An object that the template uses and does not own. It is a parameter, or a resource with an `external_id`. */
export interface Outsider {
  readonly reference: Reference;
  readonly called: string;
  readonly noun: string;
  /** The resource's type. A parameter has none. */
  readonly type?: string | undefined;
  /** A parameter's default: the name, unless several objects have it. */
  readonly spelling: string;
}

export function keyOf({ kind, id }: Reference): string {
  return `${kind} ${id}`;
}

/** The project's object that the reference names. A flavor may have the same id as a key pair. */
export function targetOf({ kind, id }: Reference, byId: ReadonlyMap<string, Draft>): Draft | undefined {
  const draft = byId.get(id);
  const isOfKind = draft?.id !== id || (draft.type.naming?.provides?.kind ?? kind) === kind;
  return isOfKind ? draft : undefined;
}

export async function describeOutsiders(
  references: readonly Reference[],
  byId: ReadonlyMap<string, Draft>,
  survey: ProjectSurvey,
): Promise<Outsider[]> {
  const outsiders: Outsider[] = [];
  for (const ofKind of groupBy(references, ({ kind }) => kind)) {
    const usable = await survey.usable(ofKind[0].kind);
    const namesakes = new Map(
      groupBy(usable.values(), ({ name }) => name).map((all) => [all[0].name, all.length]),
    );
    for (const [reference] of groupBy(ofKind, keyOf)) {
      const { kind, id } = reference;
      const target = targetOf(reference, byId);
      const draft = target?.id === id ? target : undefined;
      const live = usable.get(id) ?? draft?.live;
      const name = live?.name ?? '';
      const type = draft?.type ?? typeProviding(kind);
      const isExternalNetwork = live?.['router:external'] === true;
      outsiders.push({
        reference,
        called: name || (type ? '' : id),
        noun: isExternalNetwork ? 'external network' : type ? nounFor(type) : nounOf(kind),
        type: isExternalNetwork || draft?.isShared ? undefined : type?.type,
        spelling: name && namesakes.get(name) === 1 ? name : id,
      });
    }
  }
  return outsiders;
}
