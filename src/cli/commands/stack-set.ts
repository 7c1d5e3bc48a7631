import { writeFileSync } from 'node:fs';
import { fail, readSource } from '../../document/index.ts';
import type { LinkedStack, PlanFile, PlannedStack, Session } from '../../operations/index.ts';
import { checkoutOf, loadPlan, readPlanFile, savePlan } from '../../operations/index.ts';
import type { CloudFlags, InputFlags, UpFlags } from '../flags.ts';
import { checkFiles, requireSubjects } from './each-stack.ts';
import type { Subject } from './project.ts';
import { type Asked, readRequest } from './request.ts';

/** The stacks that one `plan` or `up` is about, from the project's files and the flags or from a saved plan. */
export interface StackSet<F> {
  readonly subjects: readonly Subject<F>[];
  /** For each subject. */
  readonly asked: readonly Asked[];
  /** @param sessions One for each subject. */
  link(sessions: readonly Session[]): Promise<LinkedSet>;
}

interface LinkedSet {
  readonly stacks: readonly LinkedStack[];
  /** For a saved plan: passes only the very same changes. */
  approve?(planned: readonly PlannedStack[]): void;
}

/** The named stack or, given none, all the project's. Every file is read before anyone logs in. */
export async function readStackSet<F extends CloudFlags & InputFlags>(
  key: string | undefined,
  flags: F,
): Promise<StackSet<F>> {
  const subjects = requireSubjects(key, flags).map(requireTemplate);
  const isWhole = key === undefined;
  if (subjects.length > 1) await checkFiles(subjects);
  // A stack on its own reads the others' outputs as they are. In a whole project they come from the others' plans.
  const asked = await Promise.all(subjects.map((one) => readRequest(isWhole ? { ...one, links: [] } : one)));
  const linkOne = async (subject: Subject<F>, own: Asked, session: Session): Promise<LinkedStack> => {
    const { name, needs = [], links, flags } = subject;
    const checkout = flags.template === undefined ? undefined : await checkoutOf(flags.template);
    return {
      key: subject.key ?? name,
      name,
      session: { ...session, checkout },
      needs: isWhole ? needs : [],
      links: isWhole ? links.map(({ source: _source, ...link }) => link) : [],
      request: own.request(session),
      guardSettings: own.guardSettings,
    };
  };
  return {
    subjects,
    asked,
    link: async (sessions) => ({
      stacks: await Promise.all(
        subjects.map((one, index) => linkOne(one, asked[index] as Asked, sessions[index] as Session)),
      ),
    }),
  };
}

/** The stacks of a saved plan. The project says only where they are. */
export async function readSavedSet(
  key: string | undefined,
  flags: UpFlags,
  path: string,
): Promise<StackSet<UpFlags>> {
  const file = readPlanFile(readSource(path));
  const subjects = subjectsIn(file, requireSubjects(key, flags), key);
  const asked = await Promise.all(subjects.map((one) => readRequest(one)));
  async function link(sessions: readonly Session[]): Promise<LinkedSet> {
    const places = subjects.map(({ name }, index) => ({ name, session: sessions[index] as Session }));
    const { stacks, approve } = loadPlan(file, places);
    return {
      approve,
      stacks: stacks.map((stack, index) => ({
        ...stack,
        request: { ...stack.request, tags: flags.tag ?? stack.request.tags },
        guardSettings: (asked[index] as Asked).guardSettings,
      })),
    };
  }
  return { subjects, asked, link };
}

function subjectsIn<F>(
  file: PlanFile,
  subjects: readonly Subject<F>[],
  named: string | undefined,
): Subject<F>[] {
  if (named !== undefined && file.keys.length > 1) {
    fail('wrong-plan', `${file.name} is a plan for several stacks, which are applied together.`, {
      hint: `Leave "${named}" out.`,
    });
  }
  if (named !== undefined) return [...subjects];
  return file.keys.map(
    (key) =>
      subjects.find((subject) => subject.key === key) ??
      fail('wrong-plan', `${file.name} is a plan for the stack "${key}", which the project does not have.`),
  );
}

export function writePlanFile(path: string, planned: readonly PlannedStack[]): void {
  const text = savePlan(planned);
  try {
    writeFileSync(path, text);
  } catch (error) {
    fail('unwritable-file', `Cannot save the plan: ${(error as Error).message}.`);
  }
}

/** Where there is no project, the flags have been checked already. */
function requireTemplate<F extends InputFlags>(subject: Subject<F>): Subject<F> {
  const { template, existing, fromRun } = subject.flags;
  if (template || existing || fromRun) return subject;
  return fail('no-such-stack', `The project has no stack "${subject.name}".`, {
    hint: 'Add it to hearth.yaml, or give a template with -t.',
  });
}
