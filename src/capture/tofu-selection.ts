import type { Draft } from './drafts.ts';
import { isOpenStacks, type TofuObject } from './tofu-state.ts';

const UUIDS = /[\da-f]{8}(?:-[\da-f]{4}){3}-[\da-f]{12}/g;

export interface TofuSelection {
  /** The state's objects, with the names that it gives them. */
  readonly chosen: ReadonlyMap<Draft, string | undefined>;
  /** The state's resources that nothing in the project stands for. */
  readonly unmatched: readonly TofuObject[];
}

/** Matches a state with the project by ids alone, so that it works with every release of the provider. */
export function selectFromTofu(
  state: readonly TofuObject[],
  byId: ReadonlyMap<string, Draft>,
): TofuSelection {
  const drafts = [...new Set(byId.values())];
  const aliases = new Map(drafts.flatMap((draft) => (draft.alsoKnownAs ? [[draft.alsoKnownAs, draft]] : [])));
  const chosen = new Map<Draft, string | undefined>();
  const rest: TofuObject[] = [];
  for (const object of state) {
    const { id, type, name } = object;
    // A part's id follows that of its parent.
    const draft = aliases.get(id) ?? byId.get(id) ?? byId.get(id.slice(id.lastIndexOf('/') + 1));
    // An association has the id of an object that it changes, and which the state need not manage.
    if (isOpenStacks(object) && draft && !draft.isImplied && !type.includes('_associate_')) {
      if (!chosen.has(draft)) chosen.set(draft, name);
    } else rest.push(object);
  }
  const isChosen = (id: string | undefined): boolean => chosen.has(byId.get(id ?? '') as Draft);
  for (const draft of drafts) {
    if (draft.isIntegral && !chosen.has(draft) && isChosen(draft.belongsTo)) chosen.set(draft, undefined);
  }

  const isDescribed = ({ id }: TofuObject): boolean =>
    [id, ...(id.match(UUIDS) ?? [])].some((one) => isChosen(one) || isChosen(byId.get(one)?.belongsTo));
  return { chosen, unmatched: rest.filter((object) => !isDescribed(object)) };
}
