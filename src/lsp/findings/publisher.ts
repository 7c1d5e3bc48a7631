import { isAbsolute } from 'node:path';
import { isDeepStrictEqual } from 'node:util';
import * as lsp from 'vscode-languageserver';
import { commandHint, type Diagnostic, isError, type Source, type Span } from '../../document/index.ts';
import { isSilenced } from '../../validate/index.ts';
import { rangeOf, spanMover } from '../text/ranges.ts';
import type { Check } from '../workspace/check.ts';
import { type Files, pathOf } from '../workspace/files.ts';

export type Finding = Diagnostic & { readonly span: Span };

/** Sends the editor each file's findings, when they or the file have changed. */
export class Publisher {
  #findings = new Map<string, Finding[]>();
  readonly #sent = new Map<string, lsp.PublishDiagnosticsParams>();

  constructor(
    private readonly files: Files,
    private readonly send: (params: lsp.PublishDiagnosticsParams) => void,
  ) {}

  findingsIn(path: string): readonly Finding[] {
    return this.#findings.get(path) ?? [];
  }

  publish(checks: readonly Check[]): void {
    this.#findings = this.#byFile(checks);
    const checked = [...this.files.open.keys()].filter((path) => checks.some((check) => check.reads(path)));
    for (const path of new Set([...checked, ...this.#findings.keys(), ...this.#sent.keys()])) {
      const version = this.files.open.get(path)?.version;
      const diagnostics = this.findingsIn(path).map((finding) => this.toProtocol(finding));
      const params = { uri: this.files.uriOf(path), ...(version !== undefined && { version }), diagnostics };
      if (!isDeepStrictEqual(params, this.#sent.get(path))) this.send(params);
      this.#sent.set(path, params);
    }
  }

  toProtocol(finding: Finding): lsp.Diagnostic {
    const { span, code, message, related = [] } = finding;
    const hint = commandHint(finding);
    return {
      range: rangeOf(span),
      severity: isError(finding) ? lsp.DiagnosticSeverity.Error : lsp.DiagnosticSeverity.Warning,
      source: 'hearth',
      code,
      message: hint ? `${message}\n${hint}` : message,
      tags: code.startsWith('deprecated-') ? [lsp.DiagnosticTag.Deprecated] : [],
      relatedInformation: related
        .filter((other) => isInFile(other.span))
        .map((other) => ({ location: this.files.locationOf(other.span), message: other.message })),
    };
  }

  #byFile(checks: readonly Check[]): Map<string, Finding[]> {
    const movers = new Map<Source, (span: Span) => Span | undefined>();
    const moved = (span: Span): Span | undefined => {
      const { source } = span;
      const path = pathOf(source.name);
      const current = this.files.open.has(path) ? this.files.source(path) : undefined;
      const move = movers.get(source) ?? spanMover(source, current ?? source);
      movers.set(source, move);
      return move(span);
    };

    const byFile = new Map<string, Map<string, Finding>>();
    for (const finding of checks.flatMap(({ findings }) => findings).flatMap(atEachPlace)) {
      const span = isInFile(finding.span) && !isSilenced(finding) ? moved(finding.span) : undefined;
      if (!span) continue;
      const path = pathOf(span.source.name);
      const known = byFile.get(path) ?? new Map<string, Finding>();
      // Two checks may word the end of a message differently, as in "stops 3 nodes".
      const id = [span.start, finding.code, finding.message.split('. ')[0]].join('\0');
      if (!known.has(id) || (isError(finding) && !isError(known.get(id) ?? finding)))
        known.set(id, { ...finding, span });
      byFile.set(path, known);
    }
    return new Map([...byFile].map(([path, known]) => [path, [...known.values()]]));
  }
}

/** A report folds the repeats of a finding into the first. An editor underlines each. */
function atEachPlace(finding: Diagnostic): Finding[] {
  const { span, related = [] } = finding;
  const repeats = related.filter(({ isRepeat }) => isRepeat);
  const own = { ...finding, related: related.filter((each) => !repeats.includes(each)) };
  return [...(span ? [span] : []), ...repeats.map((each) => each.span)].map((place) => ({
    ...own,
    span: place,
  }));
}

function isInFile({ source }: Span): boolean {
  return isAbsolute(pathOf(source.name));
}
