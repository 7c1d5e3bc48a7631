/** One rule of a policy file, parsed. An `all` of nothing always passes, and an `any` of nothing never does. */
export type Check =
  | { readonly kind: 'all' | 'any'; readonly checks: readonly Check[] }
  | { readonly kind: 'not'; readonly check: Check }
  | { readonly kind: 'rule'; readonly name: string }
  | { readonly kind: 'role'; readonly expected: string }
  | { readonly kind: 'constant'; readonly text: string; readonly expected: string }
  | { readonly kind: 'credential'; readonly path: readonly string[]; readonly expected: string };

/** What is known of the caller, under the names that oslo.policy gives it. */
export interface PolicyCredentials {
  readonly roles: readonly string[];
  readonly [name: string]: unknown;
}

/** The values of a rule's `%(name)s` placeholders. */
export type Target = Readonly<Record<string, string>>;

export interface Question {
  readonly credentials: PolicyCredentials;
  readonly target: Target;
  passesRule(name: string): boolean;
}

export const PLACEHOLDER = /%%|%\(([^()]*)\)s/g;

export function passes(check: Check, question: Question): boolean {
  const { credentials, target } = question;
  switch (check.kind) {
    case 'all':
      return check.checks.every((inner) => passes(inner, question));
    case 'any':
      return check.checks.some((inner) => passes(inner, question));
    case 'not':
      return !passes(check.check, question);
    case 'rule':
      return question.passesRule(check.name);
    case 'role': {
      const wanted = filledIn(check.expected, target)?.toLowerCase();
      return credentials.roles.some((role) => role.toLowerCase() === wanted);
    }
    case 'constant':
      return check.text === filledIn(check.expected, target);
    case 'credential': {
      const wanted = filledIn(check.expected, target);
      return valuesAt(credentials, check.path).some((value) => pythonText(value) === wanted);
    }
  }
}

/** The checks of a rule that hold no others. */
export function leavesOf(check: Check): Check[] {
  if (check.kind === 'not') return leavesOf(check.check);
  return 'checks' in check ? check.checks.flatMap(leavesOf) : [check];
}

/**
 * Fills in a pattern's placeholders. Returns `undefined`, which matches nothing, if the target lacks one of
 * the names.
 */
function filledIn(pattern: string, target: Target): string | undefined {
  const names = [...pattern.matchAll(PLACEHOLDER)].flatMap(([, name]) => name ?? []);
  if (!names.every((name) => Object.hasOwn(target, name))) return undefined;
  return pattern.replace(PLACEHOLDER, (_, name?: string) =>
    name === undefined ? '%' : (target[name] ?? ''),
  );
}

/** The values at a path in the credentials. At a list, the path goes on through each item. */
function valuesAt(credentials: PolicyCredentials, path: readonly string[]): unknown[] {
  const step = (value: unknown, key: string): unknown =>
    typeof value === 'object' && value !== null && Object.hasOwn(value, key) ? Reflect.get(value, key) : [];
  return path.reduce<unknown[]>((values, key) => values.flatMap((value) => step(value, key)), [credentials]);
}

function pythonText(value: unknown): string {
  if (value === null || value === undefined) return 'None';
  if (typeof value === 'boolean') return value ? 'True' : 'False';
  return typeof value === 'string' ? value : JSON.stringify(value);
}
