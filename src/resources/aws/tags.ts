import { keyAndValue, p } from '../kit/index.ts';

/** Heat takes only an empty list of them. */
export const unimplementedTags = p.listOf({ ...keyAndValue, unimplemented: true });
