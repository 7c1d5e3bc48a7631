import type { Advice, Remedy } from '../document/index.ts';

/** The whole advice of a diagnostic, for a client of the API, who has no `hearth` command and no flags. */
export function apiHint({ hint, remedy }: Advice): string | undefined {
  return [hint, remedy && apiStepsFor(remedy)].filter(Boolean).join(' ') || undefined;
}

/** Returns `undefined` if the API offers no such fix. */
function apiStepsFor(remedy: Remedy): string | undefined {
  switch (remedy.action) {
    case 'allow-host':
      return `Or ask the cloud's operator to add ${remedy.host} to fetch.allow.`;
    case 'check-and-update':
      return 'After a check of the stack, the next update replaces it.';
    case 'configure-stack-domain':
      return "Use another transport, or ask the cloud's operator to configure a stack domain.";
    case 'give-parameter':
      return "Give it one among the request's parameters, or in an environment.";
    case 'listen':
      return 'Use the transports that go through Swift.';
    case 'load-plugin':
      return "Ask the cloud's operator to load the plug-in.";
    case 'map-type':
      return 'If it is one of your own, send the environment whose resource_registry maps it.';
    case 'replace-unreachable-server':
    case 'take-heats-address':
      return 'Replace the server.';
    case 'resume':
      return 'Resume the stack first.';
    case 'unprotect':
      return 'Its protection must be lifted first.';
    case 'update-unhealthy':
      return 'The next update of the stack replaces it.';
    case 'wait-or-cancel':
      return 'Try again when that operation has ended.';
    default:
      return undefined;
  }
}
