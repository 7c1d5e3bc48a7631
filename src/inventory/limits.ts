/** What a model may hold. `docs/limits.md` lists these for users. */

/** Classes within classes. */
export const MAX_CLASS_DEPTH = 400;

/** References that wait on each other at one moment. A list or a map on the way counts as half of one. */
export const MAX_CHAIN = 500;

/** Levels of lists and maps in a rendered value, and of references within a reference. */
export const MAX_NESTING = 400;

/** A rendered node, in characters; each value counts as `VALUE_WEIGHT` more. */
export const MAX_NODE_SIZE = 32_000_000;
export const VALUE_WEIGHT = 16;

/** Nodes that one `repeat` declares, and the width of its counters. */
export const MAX_REPEATS = 100_000;
export const MAX_COUNTER_DIGITS = 20;
