/** What one root stack may hold. `docs/limits.md` lists these for users. */

/** Resources at all levels together. Heat's default is 1,000. */
export const MAX_RESOURCES = 100_000;
