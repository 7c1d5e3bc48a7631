import {
  compareText,
  type Diagnostic,
  type DiagnosticCode,
  Diagnostics,
  isError,
  suggestionIn,
} from '../document/index.ts';
import { placeOf } from './findings.ts';

/** One missing or misspelt definition causes these at each use of its name. */
const MISSING_NAMES = new Set<DiagnosticCode>([
  'unknown-type',
  'unknown-parameter',
  'unknown-resource',
  'unknown-reference',
  'unknown-condition',
]);

/** One parameter's value causes these at each property that reads it. */
const BAD_VALUES = new Set<DiagnosticCode>(['invalid-value', 'wrong-type']);

/** Puts findings in reading order, and leaves one for each cause. */
export function tidy(findings: readonly Diagnostic[], root: string): Diagnostic[] {
  const byCause = new Map<Diagnostic | string, Diagnostic[]>();
  for (const finding of withoutEchoes(findings).sort((left, right) => compare(left, right, root))) {
    const cause = causeOf(finding) ?? finding;
    const alike = byCause.get(cause) ?? [];
    alike.push(finding);
    byCause.set(cause, alike);
  }
  return [...byCause.values()].flatMap(merged);
}

/** The findings of several templates, which may share files and environments, with each one once. */
export function combine(reports: readonly (readonly Diagnostic[])[]): readonly Diagnostic[] {
  const isUnread = ({ code }: Diagnostic): boolean => code === 'unused-environment-key';
  const placesIn = (report: readonly Diagnostic[]): Set<string | undefined> =>
    new Set(report.filter(isUnread).map(({ span }) => span && placeOf(span)));
  const unread = reports.map(placesIn);
  const findings = reports
    .flat()
    .filter(
      (each) => !isUnread(each) || unread.every((places) => places.has(each.span && placeOf(each.span))),
    );
  // What is a warning in one template and an error in another is an error.
  const once = new Diagnostics();
  for (const finding of [...findings, ...findings.filter(isError)]) once.add(finding);
  return once.all;
}

function causeOf({ code, message, span, related: [origin] = [] }: Diagnostic): string | undefined {
  if (MISSING_NAMES.has(code)) return [code, message, span?.source.name].join('\0');
  return BAD_VALUES.has(code) && origin ? [code, message, placeOf(origin.span)].join('\0') : undefined;
}

/** A parameter whose only use is misspelt is not unused, and a property that is indented too little is not missing. */
function withoutEchoes(findings: readonly Diagnostic[]): Diagnostic[] {
  const echoes = new Set(
    findings.flatMap((each) => {
      if (MISSING_NAMES.has(each.code)) return about('unused-parameter', suggestionIn(each.hint), each);
      return each.code === 'unknown-key' ? about('missing-property', each.facts?.key, each) : [];
    }),
  );
  return findings.filter(
    (each) => each.facts?.key === undefined || !echoes.has(about(each.code, each.facts?.key, each)),
  );
}

/** Identifies a finding by its code, its file and the key that it is about. */
function about(code: DiagnosticCode, key: string | undefined, { span }: Diagnostic): string {
  return [code, span?.source.name, key].join('\0');
}

function merged(alike: readonly Diagnostic[]): Diagnostic[] {
  const first = alike.find(isError) ?? alike[0];
  if (!first) return [];
  const others = alike.flatMap((each) =>
    each !== first && each.span ? { span: each.span, message: 'the same again', isRepeat: true } : [],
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
