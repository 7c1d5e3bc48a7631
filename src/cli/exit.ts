export const EXIT = {
  success: 0,
  failure: 1,
  usage: 2,
  /** `plan --exit-code` found changes. */
  changes: 3,
  /** A second Ctrl-C. */
  killed: 130,
} as const;
