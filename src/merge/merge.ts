import {
  type Diagnostic,
  Diagnostics,
  type Dict,
  type Entry,
  fail,
  isList,
  type Node,
  type Scalar,
  Source,
  toValue,
  type Value,
} from '../document/index.ts';
import { Assembly } from './assembly.ts';
import { Includer } from './includes.ts';
import { MAX_SCALE } from './limits.ts';
import { resolveMergeMaps } from './merge-map.ts';
import { entriesIn } from './nodes.ts';
import { applyRenames } from './renames.ts';
import { scale } from './scale.ts';
import { CFN, HOT, type Spelling } from './spelling.ts';

export interface MergeRequest {
  readonly templates: readonly string[];
  /** What paths are relative to. By default, the working directory. */
  readonly directory?: string | undefined;
  /** What the path of a `FileInclude` is relative to, if not `directory`. */
  readonly includedTemplateDir?: string | undefined;
  readonly hot?: boolean | undefined;
  /** How many copies to make of whatever starts with `NAME0`. */
  readonly scale?: ReadonlyMap<string, number> | undefined;
  readonly masterRole?: string | undefined;
  /** The roles that become `masterRole`. */
  readonly slaveRoles?: readonly string[] | undefined;
  readonly changeImageParams?: boolean | undefined;
}

export interface Merged {
  readonly template: Dict;
  /** Conflicts, and whatever else was left out. */
  readonly warnings: readonly Diagnostic[];
}

/** Folds fragments into one template, with the result that TripleO's merge.py gave. Throws a `Failure`. */
export function mergeTemplates(request: MergeRequest): Merged {
  const { scale: counts = new Map<string, number>() } = request;
  for (const [name, count] of counts) {
    if (count > MAX_SCALE) fail('too-large', `"${name}" cannot be scaled to more than ${MAX_SCALE} copies.`);
  }
  const spelling = request.hot ? HOT : CFN;
  const found = new Diagnostics();
  const assembly = assemble(request, spelling, found);
  const finish = (): Node => {
    refuseEmpty(assembly, found);
    const scaled = scale(wholeOf(assembly, spelling), counts, found);
    return applyRenames(resolveMergeMaps(scaled), assembly.renames, spelling);
  };
  const whole = found.hasErrors ? undefined : found.attempt(finish);
  found.throwIfErrors();

  const template = new Map<Scalar, Value>([[spelling.versionKey, spelling.version]]);
  for (const [key, { value }] of entriesIn(whole, 'A template')) template.set(key, toValue(value));
  const descriptions = template.get(spelling.description);
  if (isList(descriptions)) template.set(spelling.description, descriptions.join(','));
  return { template, warnings: found.all };
}

function assemble(request: MergeRequest, spelling: Spelling, found: Diagnostics): Assembly {
  const { masterRole, slaveRoles = [], includedTemplateDir = '', changeImageParams = false } = request;
  const includer = new Includer(request.directory ?? process.cwd(), spelling, found);
  const roles = new Map(masterRole ? slaveRoles.map((role) => [role, masterRole]) : []);
  const fileInclude = (resource: Node): Node => includer.fileInclude(resource, includedTemplateDir);
  const assembly = new Assembly({ spelling, roles, changeImageParams, fileInclude }, found);
  for (const path of request.templates) {
    found.attempt(() => {
      const fragment = includer.fragment(path);
      warnOfDroppedSections(fragment, spelling, found);
      assembly.add(path, fragment);
    });
  }
  return assembly;
}

/** Written out, an empty template would replace a good one, and deploying it would delete a stack's resources. */
function refuseEmpty({ parameters, resources, outputs }: Assembly, found: Diagnostics): void {
  if (parameters.size + resources.size + outputs.size > 0) return;
  fail('empty-merge', 'The files give no parameter, resource or output, so nothing is written.', {
    hint: found.all.find(({ code, hint }) => code === 'dropped-section' && hint)?.hint,
  });
}

function warnOfDroppedSections(fragment: Node, spelling: Spelling, found: Diagnostics): void {
  const sectionsOf = (each: Spelling): Scalar[] => [
    each.description,
    each.parameters,
    each.resources,
    each.outputs,
  ];
  const isHot = spelling === HOT;
  for (const [key, { keySpan }] of entriesIn(fragment, 'A template')) {
    if (sectionsOf(spelling).includes(key) || /_template_version$|TemplateFormatVersion$/.test(String(key)))
      continue;
    const isOtherFormat = sectionsOf(isHot ? CFN : HOT).includes(key);
    found.warn('dropped-section', `The section "${key}" is left out of the merged template.`, {
      span: keySpan,
      hint: isOtherFormat
        ? `To merge files in this format, ${isHot ? 'leave out' : 'add'} --hot.`
        : undefined,
    });
  }
}

/** The descriptions stay a list for now, since scaling applies to each. */
function wholeOf({ descriptions, parameters, resources, outputs }: Assembly, spelling: Spelling): Node {
  const span = new Source('merged template', '').span(0);
  const sections = new Map([
    [spelling.parameters, parameters],
    [spelling.resources, resources],
    [spelling.outputs, outputs],
  ]);
  const whole = new Map<Scalar, Entry>();
  whole.set(spelling.description, { keySpan: span, value: { kind: 'list', span, items: descriptions } });
  for (const [key, entries] of sections) {
    if (entries.size > 0) whole.set(key, { keySpan: span, value: { kind: 'map', span, entries } });
  }
  return { kind: 'map', span, entries: whole };
}
