import { ACTION_ROUTES } from '../cfn/routes.ts';
import { SIGNAL_ROUTES, SIGNED_URL_ROUTES } from '../guests/routes.ts';
import { CONFIG_ROUTES } from '../guests/software-configs.ts';
import { DEPLOYMENT_ROUTES } from '../guests/software-deployments.ts';
import type { Route } from '../route.ts';
import { ABOUT_ROUTES, ROOT_ROUTES } from './about.ts';
import { DOCUMENT_ROUTES } from './documents.ts';
import { EVENT_ROUTES } from './events.ts';
import { LOOKUP_ROUTES } from './lookups.ts';
import { openApiRoute } from './openapi.ts';
import { RESOURCE_TYPE_ROUTES } from './resource-types.ts';
import { RESOURCE_ROUTES } from './resources.ts';
import { SNAPSHOT_ROUTES } from './snapshots.ts';
import { STACK_LIST_ROUTES } from './stack-lists.ts';
import { STACK_ROUTES } from './stacks.ts';
import { TEMPLATE_VERSION_ROUTES } from './template-versions.ts';
import { VALIDATE_ROUTES } from './validate.ts';

/** Heat's own API. */
export const HEAT_ROUTES: readonly Route[] = [
  ...ROOT_ROUTES,
  openApiRoute("Heat's API", () => HEAT_ROUTES),
  ...ABOUT_ROUTES,
  ...RESOURCE_TYPE_ROUTES,
  ...TEMPLATE_VERSION_ROUTES,
  ...VALIDATE_ROUTES,
  ...SIGNAL_ROUTES,
  ...CONFIG_ROUTES,
  ...DEPLOYMENT_ROUTES,
  ...STACK_ROUTES,
  ...STACK_LIST_ROUTES,
  ...SNAPSHOT_ROUTES,
  ...RESOURCE_ROUTES,
  ...LOOKUP_ROUTES,
  ...EVENT_ROUTES,
  ...DOCUMENT_ROUTES,
];

/** The API in CloudFormation's style. */
export const CFN_ROUTES: readonly Route[] = [
  ...ROOT_ROUTES,
  openApiRoute("Heat's CFN API", () => CFN_ROUTES),
  ...ACTION_ROUTES,
  ...SIGNED_URL_ROUTES,
];
