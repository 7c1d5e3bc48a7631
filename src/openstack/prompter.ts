/** The person at the terminal, for a login that needs one. */
export interface Prompter {
  /** What is typed is not shown. `undefined` if there is nobody to ask, or they give up. */
  askForSecret(label: string): Promise<string | undefined>;
  say(line: string): void;
  /** Ends the wait for a sign-on in a browser. */
  readonly signal?: AbortSignal | undefined;
}

export const NOBODY: Prompter = { askForSecret: async () => undefined, say() {} };
