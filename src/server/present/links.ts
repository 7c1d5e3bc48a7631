import type { StackView } from '../../operations/index.ts';
import type { StackName } from '../../state/index.ts';
import type { Call } from '../route.ts';
import { projectIdOf } from '../status.ts';

export interface Link {
  readonly href: string;
  readonly rel: string;
}

/** @param stack Any stack of the same tree as `view`. */
export function stackUrl({ endpoint }: Call, view: StackView, stack: StackName = view): string {
  return `${endpoint}/v1/${projectIdOf(view.root)}/stacks/${encodeURIComponent(stack.name)}/${stack.id}`;
}

export function resourceUrl(ofStack: string, name: string): string {
  return `${ofStack}/resources/${encodeURIComponent(name)}`;
}

/** Heat's times are in whole seconds. */
export function heatTime(milliseconds: number): string {
  return `${new Date(milliseconds).toISOString().slice(0, 19)}Z`;
}
