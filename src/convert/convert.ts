import {
  Diagnostics,
  fail,
  identical,
  isError,
  type Node,
  parseJson,
  type Source,
} from '../document/index.ts';
import type { Dialect } from '../template/index.ts';
import { checkConversion } from './check/index.ts';
import type { Names } from './names.ts';
import { RewriteContext } from './rewrite/context.ts';
import { renameDeprecated } from './rewrite/deprecated.ts';
import { reviewStrayFunctions } from './rewrite/strays.ts';
import { convertTemplate } from './rewrite/template.ts';
import { type Document, readDocument } from './text/read.ts';
import { type Comment, dataOf, type Tree } from './text/tree.ts';
import { withFreshLayout, writeDocument } from './text/write.ts';
import { FIRST_PURE_HOT, type Origin, originOf, targetsFor } from './versions.ts';

export interface Job {
  readonly source: Source;
  readonly parsed: Node;
  readonly names: Names;
  readonly target: Dialect | undefined;
  readonly renameDeprecated: boolean;
  readonly keepsJson: boolean;
}

/** The file's new text and version, or `undefined` if an error has gone to `found`. */
export function convertSource(job: Job, found: Diagnostics): { text: string; version: string } | undefined {
  const { source, parsed, names } = job;
  if (parsed.kind !== 'map') {
    fail('not-a-template', 'This is not a template: it must be a map of sections.', {
      span: parsed.span,
      concealed: true,
    });
  }
  const document = readDocument(source, parsed);
  const origin = originOf(document.root);
  const { root: converted, context } = bestAttempt(document.root, origin, job);
  const { from, to } = context;
  const isChanged = (root: Tree): boolean => !identical(dataOf(root), dataOf(document.root));
  if (!context.found.hasErrors && isChanged(converted)) {
    checkConversion(
      { root: document.root, dialect: from },
      { root: converted, dialect: to },
      names,
      context.found,
    );
  }
  if (origin.isFragment && from.family === 'cfn' && !job.target && to !== FIRST_PURE_HOT) {
    const message = `This fragment now needs HOT ${to.version}, and merging writes ${FIRST_PURE_HOT.version}.`;
    const hint = 'Merge first, and convert the result.';
    context.found.warn('needs-version', message, { span: source.span(0), concealed: true, hint });
  }
  // The next two steps change values on purpose, so they come after the check that conversion changed none.
  const reviewed = reviewStrayFunctions(converted, context);
  const root = job.renameDeprecated ? renameDeprecated(reviewed, names) : reviewed;
  for (const diagnostic of context.found.all) found.add(diagnostic);
  if (context.found.hasErrors) return undefined;

  const keepsJson = job.keepsJson || from.family === 'hot';
  const text = isChanged(root) ? textOf(document, root, context.remarks, keepsJson, found) : source.text;
  return { text, version: to.version };
}

interface Attempt {
  readonly root: Tree;
  readonly context: RewriteContext;
}

/** Converts to the first version that can express the template or, failing that, to the one that comes nearest. */
function bestAttempt(root: Tree, origin: Origin, { names, target }: Job): Attempt {
  const errorsOf = ({ context }: Attempt): string[] =>
    context.found.all.filter(isError).map(({ code }) => code);
  const attempts: Attempt[] = [];
  for (const version of targetsFor(root, origin, target)) {
    const context = new RewriteContext(origin.dialect, version, names);
    const attempt = { root: convertTemplate(root, context), context };
    attempts.push(attempt);
    if (!errorsOf(attempt).some((code) => code === 'needs-version' || code === 'becomes-function')) break;
  }
  return attempts.reduce((best, attempt) =>
    errorsOf(attempt).length < errorsOf(best).length ? attempt : best,
  );
}

function textOf(
  document: Document,
  root: Tree,
  remarks: readonly Comment[],
  keepsJson: boolean,
  found: Diagnostics,
): string {
  const { source } = document;
  const top = { span: source.span(0), concealed: true };
  const isJson = new Diagnostics().attempt(() => parseJson(source)) !== undefined;
  if (isJson && keepsJson && remarks.length > 0) {
    fail('no-hot-form', 'JSON has no comments in which to keep what HOT does not allow.', {
      ...top,
      hint: 'Remove those keys, or convert to YAML.',
    });
  }
  const keepsLayout = keepsJson || !isJson;
  const edited = keepsLayout ? writeDocument(document, root, remarks, isJson) : undefined;
  if (edited !== undefined) return edited;
  if (keepsLayout)
    found.warn('reformatted', 'The layout of this file could not be kept. Its comments are.', top);
  return (
    writeDocument(document, withFreshLayout(root), remarks, false) ??
    fail('conversion-differs', 'The converted text would not read back as the converted template.', top)
  );
}
