import { counted, type Diagnostic, isError } from '../../../document/index.ts';
import type { Finding, LintReport } from '../../../inventory/index.ts';
import { isSilenced } from '../../../validate/index.ts';
import type { LintFlags } from '../../flags.ts';
import { printReport } from '../report.ts';
import { count, stdout } from '../terminal.ts';
import type { Detail } from './changes.ts';

/** How many warnings of one kind, and how many places of one finding, are printed without `--all`. */
const MAX_OF_A_KIND = 3;
const MAX_PLACES = 4;
/** Later warnings are printed with their message and line alone. */
const MAX_IN_FULL = 8;

export function printLint({ nodes, classes, findings }: LintReport, flags: LintFlags): void {
  const subject = `${count(nodes, 'node')} and ${counted(classes, 'class', 'classes')}`;
  const { shown, rest } = foremost(
    findings.filter((each) => !isSilenced(each, flags.ignore)),
    { all: flags.all || flags.json || flags.sarif },
  );
  printReport(shown, subject, flags);
  if (rest !== '') stdout.line(rest);
}

/**
 * Findings come ranked, so the first of each kind are the ones to show. Those that change a value are a kind apart.
 * @returns Those, and a sentence that counts any others.
 */
export function foremost(
  findings: readonly Finding[],
  { all }: Detail,
): { shown: readonly Diagnostic[]; rest: string } {
  if (all) return { shown: findings, rest: '' };
  const seen = new Map<string, number>();
  const hidden = new Map<string, number>();
  const countOne = (counts: Map<string, number>, key: string): number => {
    counts.set(key, (counts.get(key) ?? 0) + 1);
    return counts.get(key) ?? 0;
  };
  const shown = findings.filter((each) => {
    if (isError(each) || countOne(seen, `${each.code} ${each.changesValues === true}`) <= MAX_OF_A_KIND)
      return true;
    countOne(hidden, each.code);
    return false;
  });
  const others = [...hidden].map(([code, number]) => `${number} ${code}`).join(', ');
  return {
    shown: shown.map((each, rank) =>
      isError(each) || rank < MAX_IN_FULL ? withFewerPlaces(each) : inBrief(each),
    ),
    rest: others && `--all adds these warnings: ${others}.`,
  };
}

function inBrief({ severity, code, message, span }: Diagnostic): Diagnostic {
  return { severity, code, message, span, concealed: true };
}

export function withFewerPlaces(diagnostic: Diagnostic): Diagnostic {
  const { code, related = [] } = diagnostic;
  // Its message names them already.
  if (code === 'unused-class') return { ...diagnostic, related: [] };
  const last = related[MAX_PLACES - 1];
  if (!last || related.length === MAX_PLACES) return diagnostic;
  const message = `${last.message} (and ${count(related.length - MAX_PLACES, 'more place')})`;
  return { ...diagnostic, related: [...related.slice(0, MAX_PLACES - 1), { ...last, message }] };
}
