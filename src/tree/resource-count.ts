import { fail } from '../document/index.ts';
import { MAX_RESOURCES } from './limits.ts';
import type { Scope } from './scope.ts';

/** Counts the resources of a tree as its stacks are opened. A run counts too, since it opens stacks that its plan could not. */
export class ResourceCount {
  #size = 0;

  add({ blueprint, context }: Scope): void {
    const most = Math.min(context.mostResources ?? MAX_RESOURCES, MAX_RESOURCES);
    this.#size += blueprint.resources.size;
    if (this.#size > most)
      fail('too-many-resources', `The stack has more than ${most} resources, counting nested ones.`);
  }
}
