import { compareText, type Diagnostic, isError } from '../../document/index.ts';
import { Multimap } from '../../plan/index.ts';

/** One missing or misspelt definition causes these at each use of its name. */
const MISSING_NAMES = new Set([
  'unknown-type',
  'unknown-parameter',
  'unknown-resource',
  'unknown-reference',
  'unknown-condition',
]);

/** Puts findings in reading order, and leaves one for each cause. */
export function tidy(findings: readonly Diagnostic[], root: string): Diagnostic[] {
  const byCause = new Multimap<Diagnostic | string, Diagnostic>();
  const causes = new Set<Diagnostic | string>();
  for (const finding of withoutEchoes(findings).sort((left, right) => compare(left, right, root))) {
    const { code, message, span } = finding;
    const cause = MISSING_NAMES.has(code) ? [code, message, span?.source.name].join('\0') : finding;
    causes.add(cause);
    byCause.add(cause, finding);
  }
  return [...causes].flatMap((cause) => merged([...byCause.get(cause)]));
}

/** A parameter whose only use is misspelt is not unused. */
function withoutEchoes(findings: readonly Diagnostic[]): Diagnostic[] {
  const suggested = new Set(
    findings.filter(({ code }) => MISSING_NAMES.has(code)).map((each) => quotedIn(each.hint, each)),
  );
  return findings.filter(
    (each) => each.code !== 'unused-parameter' || !suggested.has(quotedIn(each.message, each)),
  );
}

function quotedIn(text: string | undefined, { span }: Diagnostic): string {
  return `${/".*"/.exec(text ?? '')} ${span?.source.name}`;
}

function merged(alike: readonly Diagnostic[]): Diagnostic[] {
  const first = alike.find(isError) ?? alike[0];
  if (!first) return [];
  const others = alike.flatMap((each) =>
    each !== first && each.span ? { span: each.span, message: 'the same name' } : [],
  );
  return [others.length > 0 ? { ...first, related: [...(first.related ?? []), ...others] } : first];
}

function compare({ span: left }: Diagnostic, { span: right }: Diagnostic, root: string): number {
  const [leftFile, rightFile] = [left?.source.name ?? root, right?.source.name ?? root];
  return (
    Number(rightFile === root) - Number(leftFile === root) ||
    compareText(leftFile, rightFile) ||
    (left?.start ?? 0) - (right?.start ?? 0)
  );
}
