import { fail } from '../document/index.ts';
import type { Session } from '../operations/index.ts';
import { type Chosen, compose } from './compose.ts';
import { type Draft, draftOf, labelOf } from './drafts.ts';
import { ownerOf, readStacks } from './owners.ts';
import { selectServers } from './selection.ts';
import { ProjectSurvey } from './survey.ts';
import { templateText } from './text.ts';
import { selectFromTofu } from './tofu-selection.ts';
import { isOpenStacks, type TofuObject } from './tofu-state.ts';

/** What to capture. With neither field, it is the whole project. */
export interface CaptureScope {
  /** Names or ids. */
  readonly servers?: readonly string[] | undefined;
  readonly tofu?: readonly TofuObject[] | undefined;
}

export interface CaptureResult {
  readonly template: string;
  /** The id to import for each resource that the template owns. */
  readonly imports: Readonly<Record<string, string>>;
  /** The objects that a stack or a service owns. */
  readonly passedOver: readonly { readonly object: string; readonly owner: string }[];
  /** The objects that no resource can stand for. */
  readonly leftOut: readonly { readonly object: string; readonly reason: string }[];
  /** What the resources do not say of their objects. */
  readonly omissions: readonly { readonly resource: string; readonly omitted: readonly string[] }[];
  /** Whether there are servers, whose user data Nova does not show. */
  readonly hasServers: boolean;
}

/** Writes a template for what exists in the session's project. It changes neither the cloud nor the state. */
export async function captureProject(session: Session, scope: CaptureScope = {}): Promise<CaptureResult> {
  const survey = new ProjectSurvey(session.cloud);
  const [found, stacks] = await Promise.all([survey.everything(), readStacks(session)]);
  const byId = indexOf(await Promise.all(found.map((one) => draftOf(one, survey))));
  const { chosen: wanted, unmatched } = select(scope, byId);

  const passedOver: CaptureResult['passedOver'][number][] = [];
  const leftOut = [
    ...survey.forbidden
      .sort()
      .map((type) => ({ object: `any ${type}`, reason: 'this login may not list them' })),
    ...unmatched.map((object) => ({ object: object.address, reason: whyUnmatched(object) })),
  ];
  const kept = [...wanted].filter(([draft]) => {
    const owner = ownerOf(draft, byId, stacks);
    if (owner) passedOver.push({ object: labelOf(draft), owner });
    else if (draft.whyNot) leftOut.push({ object: labelOf(draft), reason: draft.whyNot });
    return !owner && !draft.whyNot;
  });
  if (kept.length === 0) refuseEmpty(session, passedOver, leftOut);

  // Which addresses a resource keeps depends on which subnets are captured, so the drafts are made again.
  survey.captured = new Set(kept.map(([{ id }]) => id));
  const redrafted = kept.map(
    async ([{ type, live }, name]) => [await draftOf({ type, live }, survey), name] as const,
  );
  const chosen = new Map(await Promise.all(redrafted));
  const parts = await compose(chosen, new Map([...byId, ...indexOf([...chosen.keys()])]), survey);
  return {
    template: templateText(`Captured from the project ${session.cloud.identity.projectName}.`, parts),
    imports: parts.imports,
    passedOver,
    leftOut,
    omissions: parts.resources.flatMap(({ name, omissions }) =>
      omissions?.length ? { resource: name, omitted: omissions } : [],
    ),
    hasServers: kept.some(([{ type }]) => type.impact?.isServer),
  };
}

/** The drafts by id. An object that comes with another gives that one's draft. */
function indexOf(drafts: readonly Draft[]): Map<string, Draft> {
  const byId = new Map(drafts.map((draft) => [draft.id, draft]));
  for (const draft of drafts) for (const id of Object.keys(draft.comesWith ?? {})) byId.set(id, draft);
  return byId;
}

function select(
  { servers, tofu }: CaptureScope,
  byId: ReadonlyMap<string, Draft>,
): { chosen: Chosen; unmatched: readonly TofuObject[] } {
  if (tofu) return selectFromTofu(tofu, byId);
  const drafts = servers
    ? selectServers(servers, byId)
    : [...byId.values()].filter(({ isShared }) => !isShared);
  const written = [...drafts].filter(({ isImplied }) => !isImplied);
  return { chosen: new Map(written.map((draft) => [draft, undefined])), unmatched: [] };
}

function whyUnmatched(object: TofuObject): string {
  return isOpenStacks(object)
    ? 'the project has no such object, or none of a type that can be captured'
    : 'it is of another provider';
}

function refuseEmpty(
  { cloud }: Session,
  [owned]: CaptureResult['passedOver'],
  [left]: CaptureResult['leftOut'],
): never {
  const example = owned
    ? `${owned.object} belongs to ${owned.owner}`
    : left && `${left.object} is left out: ${left.reason}`;
  return fail(
    'nothing-to-capture',
    `There is nothing to capture in the project "${cloud.identity.projectName}".`,
    {
      hint: example ? `For example, ${example}.` : 'Check which cloud and project the login is for.',
    },
  );
}
