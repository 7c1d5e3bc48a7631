import { statSync } from 'node:fs';
import { classDiagram, type Diagram, FORMATS, planDiagram, templateDiagram } from '../../diagrams/index.ts';
import { fail } from '../../document/index.ts';
import { classTree, openInventory } from '../../inventory/index.ts';
import { loadPluginsFrom } from '../../resources/index.ts';
import { gatherInputs } from '../../template/index.ts';
import type { GraphFlags } from '../flags.ts';
import { renderDestination } from '../output/destination.ts';
import { printJson, stderr, stdout } from '../output/terminal.ts';
import { parameterValues } from './parameters.ts';
import { type Subject, subjectsOf } from './project.ts';
import { settingsFrom } from './reclass.ts';
import { remoteFilesFor } from './remote-files.ts';
import { previewToLookAt } from './request.ts';
import { inSession } from './session.ts';

export async function graph(argument: string | undefined, flags: GraphFlags): Promise<void> {
  const isFile = argument !== undefined && flags.template === undefined && isPlainFile(argument);
  const diagram = await (isFile ? draw(undefined, { ...flags, template: argument }) : draw(argument, flags));
  if (flags.json) printJson(diagram);
  else stdout.line(await FORMATS[flags.format](diagram));
}

function isPlainFile(path: string): boolean {
  return statSync(path, { throwIfNoEntry: false })?.isFile() ?? false;
}

async function draw(stack: string | undefined, flags: GraphFlags): Promise<Diagram> {
  const { template, environment: environments = [], node } = flags;
  if (stack !== undefined) {
    const [subject] = subjectsOf(stack, flags) as [Subject<GraphFlags>];
    return inSession(subject.flags, async (session) => {
      const proposal = await previewToLookAt(session, subject);
      stderr.line(renderDestination(proposal.preview.cloud));
      return planDiagram(proposal);
    });
  }
  if (template !== undefined) {
    loadPluginsFrom(process.env);
    return templateDiagram(
      await gatherInputs({
        template,
        environments,
        parameters: parameterValues(flags),
        remoteFiles: remoteFilesFor(flags),
      }),
    );
  }
  if (node !== undefined)
    return classDiagram(node, classTree(openInventory(settingsFrom(flags)), node).classes);
  return fail('no-such-stack', 'There is nothing to draw.', {
    hint: 'Name a stack, a template with -t, or a node with --node.',
  });
}
