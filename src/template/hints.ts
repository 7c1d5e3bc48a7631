import { Diagnostics, parseDocument, type Source, type Span } from '../document/index.ts';
import { type Dialect, isRemoved } from './dialects.ts';
import { readDialect } from './syntax/template.ts';

/** Each piece of HOT that hints show, and how CloudFormation writes it. */
const AS_CLOUDFORMATION: readonly (readonly [RegExp, (...groups: string[]) => string])[] = [
  [/\{get_resource: ([^{}]+)\}/, (name) => `{Ref: ${name}}`],
  [/\{get_attr: \[([^\]]+)\]\}/, selectAttribute],
  [/"deletion_policy: (\w+)"/, (policy) => `"DeletionPolicy: ${policy}"`],
  [/"hidden: true"/, () => '"NoEcho: true"'],
];

const dialects = new WeakMap<Source, Dialect | undefined>();

/** A hint that is written with HOT's syntax, in the syntax of the file that it points at. */
export function inSyntaxAt(span: Span | undefined, hint: string): string {
  const pieces = AS_CLOUDFORMATION.filter(([pattern]) => pattern.test(hint));
  if (pieces.length === 0 || dialectAt(span)?.family !== 'cfn') return hint;
  return pieces.reduce(
    (text, [pattern, respell]) => text.replace(pattern, (_, group) => respell(group)),
    hint,
  );
}

/** How the file can pick one item of a list or a map that an attribute gives. */
export function howToPickOne(span: Span): string {
  const dialect = dialectAt(span);
  const select = dialect?.functions.get('Fn::Select');
  if (dialect?.family === 'cfn') return 'Pick one item of it, with one more Fn::Select.';
  const orSelect = select && !isRemoved(select) ? ', or with one more Fn::Select' : '';
  return `Pick one item of it, with one more step in the path of get_attr${orSelect}.`;
}

/** Fn::GetAtt takes no path, so each further step is a Fn::Select around it. */
function selectAttribute(path: string): string {
  const [resource, attribute, ...steps] = path.split(', ');
  return steps.reduce(
    (inner, step) => `{Fn::Select: [${step}, ${inner}]}`,
    `{Fn::GetAtt: [${resource}, ${attribute}]}`,
  );
}

function dialectAt(span: Span | undefined): Dialect | undefined {
  if (!span) return undefined;
  const { source } = span;
  const read = (): Dialect | undefined => {
    const root = parseDocument(source);
    return root.kind === 'map' ? readDialect(root) : undefined;
  };
  if (!dialects.has(source)) dialects.set(source, new Diagnostics().attempt(read));
  return dialects.get(source);
}
