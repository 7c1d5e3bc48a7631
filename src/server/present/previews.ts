import { Multimap } from '../../graph/index.ts';
import type { StackView } from '../../operations/index.ts';
import type { Plan, Step } from '../../plan/index.ts';
import { withType } from '../../plan/index.ts';
import type { StackName } from '../../state/index.ts';
import { childAddress, NOT_BEGUN, namesIn, parentAddress } from '../../state/index.ts';
import type { Secrets } from '../../tree/index.ts';
import { NO_ID } from '../protocol.ts';
import type { UserCall } from '../route.ts';
import { projectIdOf } from '../status.ts';
import { heatTime } from './links.ts';
import { shownProperties } from './properties.ts';

type PreviewGroup = 'added' | 'deleted' | 'replaced' | 'updated' | 'unchanged';

const CHANGES: Readonly<Record<Step['action'], PreviewGroup>> = {
  create: 'added',
  import: 'added',
  keep: 'unchanged',
  update: 'updated',
  replace: 'replaced',
  delete: 'deleted',
  forget: 'deleted',
};

/** A plan in the forms of Heat's two previews. */
export class PlanPreview {
  /** The steps, by the address of the stack that holds them. The root stack's address is empty. */
  readonly #members = new Multimap<string, Step>();
  readonly #users = new Multimap<string, string>();
  readonly #wanted = new Map<string, Step>();

  private constructor(
    private readonly plan: Plan,
    private readonly root: StackName,
    private readonly tenant: string,
    private readonly secrets: Secrets,
  ) {
    for (const step of plan.steps) {
      if (!step.target) continue;
      const parent = parentAddress(step.address);
      const name = namesIn(step.address).at(-1) ?? '';
      this.#wanted.set(step.address, step);
      this.#members.add(parentAddress(step.address), step);
      for (const needed of step.target.dependencies) this.#users.add(childAddress(parent, needed), name);
    }
  }

  /** The resources of a new stack, with a list in place of each nested stack. */
  static ofCreate({ caller, session }: UserCall, name: string, plan: Plan): unknown[] {
    return new PlanPreview(plan, { name, id: NO_ID }, caller.token.project.id, session.secrets).#tree('');
  }

  static ofUpdate(view: StackView, plan: Plan, withNested: boolean): Record<PreviewGroup, object[]> {
    return new PlanPreview(plan, view, projectIdOf(view.root), view.session.secrets).#changes(withNested);
  }

  #tree(owner: string): unknown[] {
    return [...this.#members.get(owner)].map((step) =>
      this.#members.get(step.address).size > 0 ? this.#tree(step.address) : this.#resource(step),
    );
  }

  #changes(withNested: boolean): Record<PreviewGroup, object[]> {
    const changes: Record<PreviewGroup, object[]> = {
      added: [],
      deleted: [],
      replaced: [],
      updated: [],
      unchanged: [],
    };
    for (const step of this.plan.steps) {
      if (!withNested && parentAddress(step.address)) continue;
      // An update passes through every nested stack, and Heat counts that as a change.
      const isPassedThrough = step.action === 'keep' && step.target?.isNested;
      changes[isPassedThrough ? 'updated' : CHANGES[step.action]].push(this.#resource(step));
    }
    return changes;
  }

  #resource(step: Step): object {
    const { address, type, record, target } = step;
    const names = namesIn(address);
    const name = names.at(-1);
    const stack = this.#stackOf(step);
    const identity = { tenant: this.tenant, stack_name: stack.name, stack_id: stack.id, path: '' };
    const { action, status, reason } = record?.lastEvent ?? NOT_BEGUN;
    const written = target && { ...withType(target), ...target.written };
    const attributes = Object.keys(written?.type.attributes ?? {});
    return {
      resource_name: name,
      resource_type: type,
      resource_action: action,
      resource_status: status,
      resource_status_reason: reason,
      physical_resource_id: this.secrets.redact(record?.phase.id ?? ''),
      creation_time: record ? heatTime(record.createdAt) : null,
      updated_time: record ? heatTime(record.lastEvent.time) : null,
      description: '',
      stack_name: stack.name,
      stack_identity: identity,
      resource_identity: { ...identity, path: `/resources/${name}` },
      parent_resource: names.at(-2),
      required_by: [...this.#users.get(address)],
      metadata: {},
      attributes: new Map(attributes.filter((one) => one !== 'show').map((one) => [one, null])),
      properties: written && shownProperties(written.properties, this.secrets.secrecyOfDesired(written)),
    };
  }

  #stackOf(step: Step): StackName {
    const owner = parentAddress(step.address);
    if (!owner) return this.root;
    const { phase, physicalName } = this.#wanted.get(owner)?.record ?? {};
    const name = physicalName ?? [this.root.name, ...namesIn(owner)].join('-');
    return { id: step.record?.parentId ?? phase?.id ?? NO_ID, name };
  }
}
