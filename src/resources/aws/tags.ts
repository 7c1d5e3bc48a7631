import { keyAndValue, p } from '../kit/index.ts';

/** Heat accepts only an empty list of tags on these types. */
export const unimplementedTags = p.listOf({ ...keyAndValue, unimplemented: true });
