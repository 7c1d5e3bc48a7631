/** What one node may hold. `docs/reclass.md` lists these for users. */

/** Classes within classes. */
export const MAX_CLASS_DEPTH = 400;

/** Lists, maps and references that wait on each other at one moment. */
export const MAX_CHAIN = 1000;

/** Levels of lists and maps in a rendered value, and of references within a reference. */
export const MAX_NESTING = 400;

/** A rendered node, in characters; each value counts as `VALUE_WEIGHT` more. */
export const MAX_NODE_SIZE = 32_000_000;
export const VALUE_WEIGHT = 16;
