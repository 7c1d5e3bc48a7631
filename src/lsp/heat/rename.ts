import { displayName } from '../../document/index.ts';
import type { Renaming } from '../language.ts';
import { checkNewName, checkParses, refuseRename, replacements } from '../text/rename.ts';
import { pathOf } from '../workspace/files.ts';
import type { Workspace } from '../workspace/workspace.ts';
import { movedEdits } from './moved-entries.ts';
import { movesOf } from './moves.ts';
import type { Declared } from './name.ts';
import type { Mention } from './names.ts';
import { documentsWith, occurrencesOf } from './references.ts';
import { ruleEdits } from './rule-addresses.ts';
import { TemplateView } from './template-view.ts';

/** Heat does not let a parameter and a resource share a name. */
const RIVALS: Readonly<Record<Declared, readonly `${Declared}s`[]>> = {
  parameter: ['parameters', 'resources'],
  resource: ['parameters', 'resources'],
  output: ['outputs'],
  condition: ['conditions'],
};

export async function rename(
  workspace: Workspace,
  path: string,
  mention: Mention,
  declares: Declared,
  name: string,
): Promise<Renaming> {
  const { label } = mention.names[0];
  if (name === label) return { edits: [] };
  checkNewName(name);
  for (const { source } of documentsWith(workspace, path, label)) checkParses(source);
  const occurrences = occurrencesOf(workspace, path, mention);
  const templates = occurrences.flatMap(({ span, isDeclaration }) =>
    isDeclaration ? pathOf(span.source.name) : [],
  );
  if (templates.length === 0) refuseRename(`Open the file that declares "${label}", and rename it there.`);
  for (const template of templates) {
    const view = new TemplateView(template, workspace.document(template)?.root);
    const rival = RIVALS[declares].flatMap((section) => view[section]).find((each) => each.label === name);
    if (rival) refuseRename(`${displayName(template)} has the ${rival.declares} "${name}" already.`);
  }

  const edits = replacements(occurrences, label, name);
  if (declares !== 'resource') return { edits };
  const project = workspace.projectOf(path);
  const moves = project ? await movesOf(workspace, project, templates, label, name) : new Map();
  const document = project && workspace.document(project.path);
  if (document && moves.size > 0) {
    const rules = ruleEdits(document, moves);
    return { edits: [...edits, ...rules.edits, ...movedEdits(document, moves)], warning: rules.warning };
  }
  return {
    edits,
    warning: `No stack of a hearth.yaml has "${label}", so no move was recorded. If it is deployed, run "hearth move" before the next "hearth up", or the resource will be replaced.`,
  };
}
