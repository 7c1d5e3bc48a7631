/** What one regular expression may use. `docs/limits.md` lists these for users. */

/** Steps of one match or search. */
export const MAX_PATTERN_STEPS = 2_000_000;

/** Levels of groups in a regular expression. */
export const MAX_PATTERN_DEPTH = 200;
