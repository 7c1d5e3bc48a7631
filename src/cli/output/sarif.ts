import { isAbsolute, relative, sep } from 'node:path';
import { pathToFileURL } from 'node:url';
import manifest from '../../../package.json' with { type: 'json' };
import {
  commandHint,
  type Diagnostic,
  displayName,
  type PlainObject,
  type Span,
} from '../../document/index.ts';

/** A remark that is no fault. */
export type Note = Omit<Diagnostic, 'severity'>;

/** A SARIF 2.1.0 log, which code-scanning services and editors read. */
export function sarifLog(diagnostics: readonly Diagnostic[], notes: readonly Note[] = []): PlainObject {
  const all = [...diagnostics, ...notes];
  const codes = [...new Set(all.map(({ code }) => code))].sort();
  const driver = { name: manifest.name, version: manifest.version, rules: codes.map((id) => ({ id })) };
  return {
    $schema: 'https://json.schemastore.org/sarif-2.1.0.json',
    version: '2.1.0',
    runs: [{ tool: { driver }, columnKind: 'utf16CodeUnits', results: all.map(result) }],
  };
}

function result(finding: Note & Partial<Diagnostic>): PlainObject {
  const { code, severity, message, span, related } = finding;
  const hint = commandHint(finding);
  return {
    ruleId: code,
    level: severity ?? 'note',
    message: messageOf(hint ? `${message} ${hint}` : message),
    locations: span ? [location(span)] : [],
    relatedLocations: related?.map((other, id) => ({
      id,
      ...location(other.span),
      message: messageOf(other.message),
    })),
  };
}

/** In SARIF, `[text](target)` is a link, and users' text must not make one. */
function messageOf(text: string): PlainObject {
  return { text: text.replace(/\[([^[\]]*)\]\(/g, '\\[$1\\](') };
}

function location({ source, start, end }: Span): PlainObject {
  const [from, to] = [source.position(start), source.position(end)];
  return {
    physicalLocation: {
      artifactLocation: { uri: uriOf(source.name) },
      region: { startLine: from.line, startColumn: from.column, endLine: to.line, endColumn: to.column },
    },
  };
}

/** Relative for a file under the working folder, so that a service can find it in its own checkout. */
function uriOf(name: string): string {
  const path = displayName(name);
  if (/^[a-z]+:\/\//.test(path)) return path;
  const nearby = relative(process.cwd(), path);
  const steps = nearby.split(sep);
  return steps[0] === '..' || isAbsolute(nearby)
    ? pathToFileURL(path).href
    : steps.map(encodeURIComponent).join('/');
}
