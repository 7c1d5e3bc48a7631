/** What one root stack may hold. `docs/limits.md` lists these for users. */

/** Levels of nested stacks. Heat's default is 5. */
export const MAX_NESTING = 20;

/** Resources at all levels together. Heat's default is 1,000. */
export const MAX_RESOURCES = 100_000;
