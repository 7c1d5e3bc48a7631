import { child, compareText, fail, isList, parseJson, readSource, toValue } from '../../document/index.ts';
import { rewrite } from '../edit/rewrite.ts';

/** The fingerprints of the findings that a model's owners have accepted. */
export function readBaseline(path: string): Set<string> {
  const root = parseJson(readSource(path));
  const node = child(root, 'findings');
  const findings = node && toValue(node);
  if (!isList(findings) || !findings.every((each) => typeof each === 'string')) {
    fail('bad-baseline', 'This file is not a baseline.', {
      span: root.span,
      concealed: true,
      hint: 'Write one with --write-baseline.',
    });
  }
  return new Set(findings as string[]);
}

export async function writeBaseline(path: string, fingerprints: ReadonlySet<string>): Promise<void> {
  const findings = [...fingerprints].sort(compareText);
  await rewrite(path, () => `${JSON.stringify({ findings }, null, 2)}\n`);
}
