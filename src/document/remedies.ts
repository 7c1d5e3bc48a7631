/**
 * A fix that takes different steps on the command line and through the service's API. Code that both fronts share
 * gives a remedy, in place of a hint that names a command or a flag.
 */
export type Remedy =
  | { readonly action: 'allow-host'; readonly host: string }
  | { readonly action: 'check-and-update' }
  | { readonly action: 'configure-stack-domain' }
  | { readonly action: 'give-parameter'; readonly name: string }
  | { readonly action: 'list-stacks' }
  | { readonly action: 'list-types' }
  | { readonly action: 'listen' }
  | { readonly action: 'load-plugin' }
  | { readonly action: 'map-type' }
  | { readonly action: 'merge-fragment' }
  | {
      readonly action: 'move';
      readonly stack: string;
      readonly from: string;
      readonly to: string;
      readonly isInProject?: boolean;
    }
  | { readonly action: 'replace-unreachable-server' }
  | { readonly action: 'resume'; readonly stack: string }
  | { readonly action: 'supply-secret'; readonly address: string }
  | { readonly action: 'take-heats-address' }
  | { readonly action: 'unprotect'; readonly stack: string; readonly address: string }
  | { readonly action: 'update-unhealthy' }
  | { readonly action: 'use-moved-state' }
  | { readonly action: 'wait-or-cancel'; readonly stack: string };

/** The advice that a diagnostic carries. */
export interface Advice {
  /** The likely fix, as a sentence that holds however Hearth was called. */
  readonly hint?: string | undefined;
  /** Follows the hint, in each front's own words. */
  readonly remedy?: Remedy | undefined;
}

/** The whole advice, for someone who has the `hearth` command. `server/remedies.ts` words it for API users. */
export function commandHint({ hint, remedy }: Advice): string | undefined {
  return [hint, remedy && commandFor(remedy)].filter(Boolean).join(' ') || undefined;
}

function commandFor(remedy: Remedy): string {
  switch (remedy.action) {
    case 'allow-host':
      return `Or allow its host with --allow-host ${remedy.host}.`;
    case 'check-and-update':
      return 'After "hearth check", the next "hearth up" replaces it.';
    case 'configure-stack-domain':
      return 'It needs "hearth serve" with a stack domain in its configuration. The other transports need none.';
    case 'give-parameter':
      return `Give it one with -P ${remedy.name}=VALUE, or in an environment.`;
    case 'list-stacks':
      return '"hearth list" shows the stacks.';
    case 'list-types':
      return '"hearth types" shows which types can be deployed.';
    case 'listen':
      return 'Give --listen an address that guests can reach, or use the transports that go through Swift.';
    case 'load-plugin':
      return 'List the plug-in in HEARTH_PLUGINS, or under "plugins" in the configuration of the service.';
    case 'map-type':
      return 'If it is one of your own, give the environment whose resource_registry maps it, with -e, or list its plug-in in HEARTH_PLUGINS.';
    case 'merge-fragment':
      return 'Make a template of it with "hearth merge".';
    case 'move':
      if (remedy.isInProject)
        return `To keep the object, add {from: ${JSON.stringify(remedy.from)}, to: ${JSON.stringify(remedy.to)}} to the stack's "moved" in hearth.yaml.`;
      return `To keep the object, first run "hearth move ${remedy.stack} ${remedy.from} ${remedy.to}".`;
    case 'replace-unreachable-server':
      return 'Replace it, in a run with --listen or with the transport POLL_TEMP_URL.';
    case 'resume':
      return `Run "hearth resume ${remedy.stack}" first.`;
    case 'supply-secret':
      return `Give the old value with --import-env ${remedy.address}=VARIABLE.`;
    case 'take-heats-address':
      return 'Make the change through a "hearth serve" that has replaced Heat, or replace the server.';
    case 'unprotect':
      return `To allow it, run "hearth unprotect ${`${remedy.stack} ${remedy.address}`.trim()}".`;
    case 'update-unhealthy':
      return 'The next "hearth up" replaces it.';
    case 'use-moved-state':
      return 'Name that one with --database, HEARTH_DATABASE or HEARTH_HOME. If the move was cut short, run it again.';
    case 'wait-or-cancel':
      return `Add --wait to wait for that run, or stop it with "hearth cancel ${remedy.stack}".`;
  }
}
