import { once } from 'node:events';
import { startConsole } from '../../console/index.ts';
import { fail } from '../../document/index.ts';
import { openInventory } from '../../inventory/index.ts';
import type { InputFlags, UiFlags } from '../flags.ts';
import { printJson, stderr, stdout } from '../output/terminal.ts';
import { describeInputs } from './described-inputs.ts';
import { placeOf, type Subject, subjectsOf } from './project.ts';
import { settingsFrom } from './reclass.ts';
import { previewToLookAt, readRequest } from './request.ts';
import { inSession } from './session.ts';

/** The build puts the page beside the program. */
const PAGE_FOLDER = new URL('./console/', import.meta.url);

/** The flags that say what one stack is to become. */
const STACK_FLAGS = [
  'template',
  'environment',
  'parameter',
  'parameterFile',
  'parameterEnv',
  'node',
  'fromRun',
  'only',
  'exclude',
  'replace',
  'import',
  'importEnv',
] as const satisfies readonly (keyof InputFlags)[];

export async function ui(key: string | undefined, given: UiFlags): Promise<void> {
  const { name: first, flags } = placeOf(key, given);
  const hasModel = flags.inventoryBaseUri !== undefined || flags.nodesUri !== undefined;
  const subjects = subjectsOf(key, given).filter((subject) => subject.flags.osCloud === flags.osCloud);
  await checkInputs(key, given, subjects);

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

/** Refuses inputs that no plan would use, and files that cannot be read. */
async function checkInputs(
  key: string | undefined,
  given: UiFlags,
  subjects: readonly Subject<UiFlags>[],
): Promise<void> {
  if (STACK_FLAGS.every((flag) => given[flag] === undefined)) return;
  if (key === undefined)
    fail('no-such-stack', 'Inputs are given, but no stack is named to plan from them.', {
      hint: 'Name it, as in "hearth ui STACK -t FILE".',
    });
  for (const subject of subjects) await readRequest(subject);
}
