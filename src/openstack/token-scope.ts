export interface Named {
  readonly id: string;
  readonly name: string;
}

/** Whom a token acts for, and where. */
export interface TokenScope {
  readonly project: Named & { readonly domain?: Named };
  readonly trustId: string | undefined;
}
