import type { Route } from '../route.ts';

/** Heat's own API. */
export const HEAT_ROUTES: readonly Route[] = [];

/** The API in CloudFormation's style. */
export const CFN_ROUTES: readonly Route[] = [];
