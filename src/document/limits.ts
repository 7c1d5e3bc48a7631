/** The limits on one YAML or JSON document. `docs/limits.md` lists these for users. */

export const MAX_FILE_BYTES = 8 * 2 ** 20;

/** Levels of lists and maps, with aliases expanded. */
export const MAX_DEPTH = 200;

/** What aliases may add to a document, in characters; a node counts as 16. */
export const MAX_ALIAS_EXPANSION = 8_000_000;

/** Python refuses longer integers too: reading them takes quadratic time. */
export const MAX_INTEGER_DIGITS = 4300;
