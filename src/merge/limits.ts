import { fail, type Span } from '../document/index.ts';

export const MAX_SCALE = 10_000;

/** Files that include one another. */
export const MAX_INCLUDE_DEPTH = 50;

/** Levels of lists and maps, with includes expanded. */
const MAX_DEPTH = 400;

/** What one step may build, in characters; a node counts as 16. */
const MAX_SIZE = 32_000_000;
const NODE_SIZE = 16;

/** Includes and scales multiply, so each step counts what it builds as it goes. */
export class Budget {
  #spent = 0;

  spend(span: Span, depth: number, text: unknown = ''): void {
    this.#spent += NODE_SIZE + (typeof text === 'string' ? text.length : 0);
    if (this.#spent > MAX_SIZE) {
      fail('too-large', 'The merged template would be past the limit on its size.', {
        span,
        hint: 'For many copies of a resource, use OS::Heat::ResourceGroup.',
      });
    }
    if (depth > MAX_DEPTH)
      fail('too-deep', `Includes nest values more than ${MAX_DEPTH} levels deep.`, { span });
  }
}
