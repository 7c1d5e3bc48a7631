import type { Dict, List, Opaque, Scalar, Value } from '../../document/index.ts';

export type Rendered = Rendering | Scalar | Opaque;

/** A rendered list or map, with the size that it has when written out. References share values, so memory says nothing of that. */
export class Rendering {
  constructor(
    readonly members: readonly Rendered[],
    readonly value: List | Dict,
    readonly weight: number,
    readonly height: number,
  ) {}
}

export function plainValue(rendered: Rendered): Value {
  return rendered instanceof Rendering ? rendered.value : rendered;
}
