/** The limits on evaluating one template. `docs/limits.md` lists these for users. */

/** The size of one value, in characters. Each item of a list or map counts as `ITEM_SIZE` more. */
export const MAX_VALUE_SIZE = 16_000_000;

export const ITEM_SIZE = 32;

/** Levels of lists and maps in a value. It is below a document's limit, so that any value can be stored. */
export const MAX_VALUE_DEPTH = 150;

/** The characters that the functions of one resource, one output or all conditions may build and search. */
export const MAX_WORK = 2 * MAX_VALUE_SIZE;

/** The work counted for one step of a YAQL expression. */
export const YAQL_STEP_SIZE = 12;

/** Copies that one `repeat` makes. */
export const MAX_REPEAT_COPIES = 100_000;

/** Levels of an expression, counting those of the conditions that it names. */
export const MAX_EXPRESSION_DEPTH = 400;

/** Stacks below the root, groups included. Heat's default is 5, which large trees raise to 10. */
export const MAX_STACK_DEPTH = 12;

/** Steps from a type's name, through the resource registry, to a type. */
export const MAX_REGISTRY_STEPS = 100;

/** Files that are gathered for one stack. A link to a folder can give one file endless names. */
export const MAX_FILES = 5000;
