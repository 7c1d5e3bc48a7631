import type { Value } from '../document/index.ts';

/** A rule for a parameter's or a property's value. */
export type Constraint = { readonly description?: string | undefined } & (
  | {
      readonly kind: 'range' | 'length';
      readonly min?: number | undefined;
      readonly max?: number | undefined;
    }
  | { readonly kind: 'modulo'; readonly step: number; readonly offset: number }
  | { readonly kind: 'values'; readonly allowed: readonly Value[] }
  | { readonly kind: 'pattern'; readonly pattern: string }
  | { readonly kind: 'custom'; readonly name: string }
);
