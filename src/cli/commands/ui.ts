import { once } from 'node:events';
import { startConsole } from '../../console/index.ts';
import { openInventory } from '../../inventory/index.ts';
import type { UiFlags } from '../flags.ts';
import { printJson, stderr, stdout } from '../output/terminal.ts';
import { describeInputs } from './described-inputs.ts';
import { placeOf, subjectsOf } from './project.ts';
import { settingsFrom } from './reclass.ts';
import { previewToLookAt, readRequest } from './request.ts';
import { inSession } from './session.ts';

/** The build puts the page beside the program. */
const PAGE_FOLDER = new URL('./console/', import.meta.url);

export async function ui(key: string | undefined, given: UiFlags): Promise<void> {
  const { name: first, flags } = placeOf(key, given);
  const hasModel = flags.inventoryBaseUri !== undefined || flags.nodesUri !== undefined;
  const subjects = subjectsOf(key, given).filter((subject) => subject.flags.osCloud === flags.osCloud);
  // A slip in a path is refused now, since the page may never be opened on the plan.
  if (given.template !== undefined) for (const subject of subjects) await readRequest(subject);

  await inSession(flags, async (session) => {
    const running = await startConsole({
      session,
      port: flags.port ?? 0,
      pageFolder: PAGE_FOLDER,
      stack: first,
      planned: subjects.filter((subject) => subject.flags.template !== undefined).map(({ name }) => name),
      async plan(name) {
        const subject = subjects.find((one) => one.name === name) ?? {
          name,
          flags: {} as UiFlags,
          links: [],
        };
        const fixDrift = subject.flags.fixDrift ?? subject.flags.template === undefined;
        const asked = { ...subject, flags: { ...subject.flags, fixDrift } };
        return { preview: (await previewToLookAt(session, asked)).preview, inputs: describeInputs(asked) };
      },
      inventory: hasModel ? () => openInventory(settingsFrom(flags)) : undefined,
      showsNodeSecrets: flags.showSecrets ?? false,
    });
    stderr.line('The console is at this address, which is its only key. Ctrl-C stops it.');
    if (flags.json) printJson({ url: running.url });
    else stdout.line(running.url);
    await Promise.race(['SIGINT', 'SIGTERM'].map((signal) => once(process, signal)));
    await running.close();
  });
}
