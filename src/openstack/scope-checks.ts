import { fail } from '../document/index.ts';
import type { TokenScope } from './token-scope.ts';

/** What each setting that names a scope must equal in the token. */
const SCOPE_FACTS = {
  project_id: ({ project }: TokenScope) => project.id,
  project_name: ({ project }: TokenScope) => project.name,
  tenant_id: ({ project }: TokenScope) => project.id,
  tenant_name: ({ project }: TokenScope) => project.name,
  project_domain_id: ({ project }: TokenScope) => project.domain?.id,
  project_domain_name: ({ project }: TokenScope) => project.domain?.name,
  trust_id: ({ trustId }: TokenScope) => trustId,
  system_scope: () => undefined,
} satisfies Record<string, (token: TokenScope) => string | undefined>;

type ScopeOption = keyof typeof SCOPE_FACTS;

/** A setting that names a scope but is not sent to Keystone, because another setting decides. */
export interface ScopeCheck {
  readonly option: ScopeOption;
  readonly value: string;
  /** The setting as the user wrote it, such as `OS_PROJECT_NAME`. */
  readonly source: string;
}

export function isScopeOption(option: string): option is ScopeOption {
  return Object.hasOwn(SCOPE_FACTS, option);
}

/** Refuses a token that is for another scope than one of the settings names. */
export function checkScope(token: TokenScope, checks: readonly ScopeCheck[]): void {
  // Keystone compares names without regard to case.
  const broken = checks.find(
    ({ option, value }) => SCOPE_FACTS[option](token)?.toLowerCase() !== value.toLowerCase(),
  );
  if (!broken) return;
  const { name, id } = token.project;
  fail(
    'wrong-project',
    `${broken.source} is "${broken.value}", but the other settings log in to the project "${name}" (${id}).`,
    { hint: `Remove ${broken.source} if that is the project you mean. Otherwise make the settings agree.` },
  );
}
