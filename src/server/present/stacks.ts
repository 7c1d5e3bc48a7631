import { type Value, Verbatim } from '../../document/index.ts';
import type { Output, StackView } from '../../operations/index.ts';
import { type StatusReport, statusText } from '../../state/index.ts';
import type { Evaluated } from '../../template/index.ts';
import { masked, typeNamed } from '../../tree/index.ts';
import { errorText } from '../errors.ts';
import { NO_DESCRIPTION, NO_OUTPUT_DESCRIPTION, stackReason } from '../protocol.ts';
import type { UserCall } from '../route.ts';
import type { Heading } from '../service.ts';
import { projectIdOf, shownState } from '../status.ts';
import { heatTime, type Link, stackUrl } from './links.ts';

export interface StackSummary {
  readonly id: string;
  readonly stack_name: string;
  readonly description: string;
  readonly stack_status: string;
  readonly stack_status_reason: string;
  readonly creation_time: string;
  readonly updated_time: string | null;
  readonly deletion_time: string | null;
  readonly stack_owner: string | null;
  readonly stack_user_project_id: null;
  readonly parent: string | null;
  readonly tags: readonly string[];
  readonly links: readonly Link[];
}

export interface StackDetail extends StackSummary {
  readonly template_description: string;
  readonly parameters: ReadonlyMap<string, string>;
  readonly disable_rollback: boolean;
  readonly timeout_mins: number | null;
  readonly capabilities: readonly never[];
  readonly notification_topics: readonly never[];
  readonly outputs: readonly ShownOutput[] | undefined;
}

export interface OutputSummary {
  readonly output_key: string;
  readonly description: string;
}

export interface ShownOutput extends OutputSummary {
  readonly output_value: Verbatim;
  readonly output_error: string | undefined;
}

/** The output of a group's own stack, from which Kubernetes' cluster-autoscaler learns its nodes. */
const REFS_MAP: OutputSummary = { output_key: 'refs_map', description: NO_OUTPUT_DESCRIPTION };

function isGroup({ owner }: StackView): boolean {
  const type = owner && typeNamed(owner.type);
  return type?.kind === 'nested' && type.group !== undefined;
}

export function stateOf({ owner, root }: StackView): StatusReport {
  if (!owner) return shownState(root);
  const isAccepted = root.jobs.some(
    ({ request }) => request.kind === 'edit-members' && request.key === owner.key,
  );
  return isAccepted ? { action: 'UPDATE', status: 'IN_PROGRESS', reason: '' } : owner.lastEvent;
}

export function stackSummary(call: UserCall, view: StackView): StackSummary {
  const { root, owner } = view;
  const state = stateOf(view);
  const { createdAt } = owner ?? root.record;
  const { updatedAt } = view;
  const { deletedAt } = root.record;
  const isAsMade = state.action === 'CREATE' || state.action === 'ADOPT';
  return {
    id: view.id,
    stack_name: view.name,
    description: (owner ? undefined : root.record.description) ?? '',
    stack_status: statusText(state),
    stack_status_reason: stackReason(state),
    creation_time: heatTime(createdAt),
    updated_time: isAsMade ? null : heatTime(updatedAt),
    deletion_time: deletedAt === undefined ? null : heatTime(deletedAt),
    stack_owner: root.owner?.userName || null,
    stack_user_project_id: null,
    parent: owner?.parentId ?? null,
    tags: owner ? [] : root.record.tags,
    links: [{ href: stackUrl(call, view), rel: 'self' }],
  };
}

export async function stackDetail(
  call: UserCall,
  view: StackView,
  { outputs }: { readonly outputs: boolean },
): Promise<StackDetail> {
  const { settings, deletedAt } = view.root.record;
  const { description = NO_DESCRIPTION, shownParameters } = await headingOf(call, view);
  return {
    ...stackSummary(call, view),
    description,
    template_description: description,
    parameters: shownParameters,
    disable_rollback: view.owner !== undefined || !settings?.rollback,
    timeout_mins: settings?.timeoutMinutes ?? null,
    capabilities: [],
    notification_topics: [],
    outputs: outputs && deletedAt === undefined ? await shownOutputs(call, view) : undefined,
  };
}

/**
 * A stack's description and parameters. Clients poll a root stack's status, so these are cached for each
 * revision.
 */
function headingOf({ service }: UserCall, view: StackView): Promise<Heading> {
  const read = async (): Promise<Heading> => {
    const { description, shownParameters = new Map() } = (await view.scope())?.blueprint ?? {};
    return { description, shownParameters };
  };
  return view.owner ? read() : service.headings.get(`${view.id} ${view.root.record.revision}`, read);
}

export async function outputSummaries(view: StackView): Promise<OutputSummary[]> {
  if (isGroup(view)) return [REFS_MAP];
  const outputs = (await view.scope())?.blueprint.outputs.values() ?? [];
  return [...outputs].map(({ name, description }) => ({
    output_key: name,
    description: description ?? NO_OUTPUT_DESCRIPTION,
  }));
}

export async function shownOutputs(call: UserCall, view: StackView, only?: string): Promise<ShownOutput[]> {
  if (isGroup(view) && (only ?? REFS_MAP.output_key) === REFS_MAP.output_key) {
    const value = new Verbatim(shownValue(call, await view.memberReferences()));
    return [{ ...REFS_MAP, output_value: value, output_error: undefined }];
  }
  const outputs = new Map((await view.outputs(only)).map((output) => [output.name, output]));
  const shown = (summary: OutputSummary, output: Output): ShownOutput => ({
    ...summary,
    output_value: new Verbatim(shownValue(call, output)),
    output_error: output.errors.length > 0 ? errorText(output.errors) : undefined,
  });
  return (await outputSummaries(view)).flatMap((summary) => {
    const output = outputs.get(summary.output_key);
    return output ? [shown(summary, output)] : [];
  });
}

/**
 * A value as the caller may see it. By default a member gets a secret in clear, as from Heat, and a reader
 * gets it masked.
 */
export function shownValue({ rights }: UserCall, { value, secret }: Evaluated): Value {
  return rights.seesSecrets ? value : masked(value, secret);
}

/** The stack's project id, which is shown only to callers who can see more than one project. */
export function projectShownTo({ rights }: UserCall, view: StackView): string | undefined {
  return rights.isAdmin || rights.allows('stacks:global_index') ? projectIdOf(view.root) : undefined;
}
