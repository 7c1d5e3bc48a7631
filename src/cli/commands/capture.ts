import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { type CaptureResult, captureProject, projectText, readTofuState } from '../../capture/index.ts';
import { displayName, fail, listed } from '../../document/index.ts';
import { groupBy } from '../../graph/index.ts';
import { isStackName, STACK_NAME_RULE } from '../../state/index.ts';
import type { CaptureFlags } from '../flags.ts';
import { count, oneLine, printJson, stdout } from '../output/terminal.ts';
import { inSession } from './session.ts';
import { makeFolder, replaceFile } from './sources.ts';

export async function capture(flags: CaptureFlags): Promise<void> {
  const { name, out } = flags;
  if (!isStackName(name))
    fail('invalid-stack-name', `"${name}" cannot be a stack's name.`, { hint: STACK_NAME_RULE });
  const template = name === 'hearth' ? 'hearth-template.yaml' : `${name}.yaml`;
  const hasProject = existsSync(join(out, 'hearth.yaml'));
  const files = {
    template: join(out, template),
    project: join(out, hasProject ? `${name}.hearth.yaml` : 'hearth.yaml'),
  };
  for (const path of Object.values(files).filter(existsSync)) {
    fail('unwritable-file', `Cannot write ${displayName(path)}: it exists already.`, {
      hint: 'Choose another --name or --out, or delete the file.',
    });
  }
  const tofu = flags.fromTofu === undefined ? undefined : readTofuState(flags.fromTofu);

  await inSession(flags, async (session) => {
    const {
      template: text,
      hasServers,
      ...report
    } = await captureProject(session, { servers: flags.server, tofu });
    const place = flags.sandbox
      ? {}
      : { cloud: session.cloudName, projectId: session.cloud.identity.projectId };
    makeFolder(out);
    replaceFile(files.template, text);
    replaceFile(files.project, projectText({ name, template, imports: report.imports, ...place }));
    if (flags.json) return printJson({ stack: name, files, ...report });

    const [templateName, projectName] = [displayName(files.template), displayName(files.project)];
    say(
      `Wrote ${templateName}, and ${count(Object.keys(report.imports).length, 'import')} in ${projectName}.`,
    );
    printGaps(report);
    if (hasServers)
      say('Nova does not show user data or passwords, so the servers have none in the template.');
    if (hasProject) say(`Add the stack and its imports from ${projectName} to your hearth.yaml.`);
    if (tofu) say('After the import, use "tofu state rm" so that only Hearth manages these objects.');
    say('Read the template, and then run "hearth plan" beside it. Nothing has changed in the cloud.');
  });
}

function printGaps({ passedOver, leftOut, omissions }: Omit<CaptureResult, 'template' | 'hasServers'>): void {
  const owners = groupBy(passedOver, ({ owner }) => owner);
  printList(
    'Passed over',
    owners.map((objects) => `${count(objects.length, 'object')} of ${objects[0].owner}`),
  );
  printList(
    'Left out',
    leftOut.map(({ object, reason }) => `${object}: ${reason}`),
  );
  printList(
    'Captured in part, without',
    omissions.map(({ resource, omitted }) => `${resource}: ${listed(omitted, omitted.length)}`),
  );
  stdout.line('');
}

function printList(heading: string, lines: readonly string[]): void {
  if (lines.length > 0) stdout.line(`\n${stdout.paint('bold', `${heading}:`)}`);
  for (const line of lines) stdout.line(`  ${oneLine(line)}`);
}

function say(line: string): void {
  stdout.line(oneLine(line));
}
