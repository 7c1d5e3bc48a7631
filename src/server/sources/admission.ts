import { type DiagnosticCode, Failure, fail, isError } from '../../document/index.ts';
import type { StackInputs } from '../../template/index.ts';
import type { Task, Verdict } from '../checking/task.ts';
import type { UserCall } from '../route.ts';
import { overGlobal } from './global-environment.ts';
import type { Fetcher } from './remote.ts';

/** The limit on rounds of fetching. Each round follows the URLs in the files of the round before. */
const MOST_ROUNDS = 12;

/**
 * The errors that refuse a request at once. Planning would spend all that these limits allow, only to fail in
 * the same way.
 */
const COSTLY = new Set<DiagnosticCode>(['too-large', 'too-deep', 'too-many-resources', 'yaql-limit']);

export interface Admitted extends Verdict {
  readonly inputs: StackInputs;
}

/** Completes what a client sent with the global environment and the remote files that it needs, and checks it. */
export async function admit({ service, session }: UserCall, fetcher: Fetcher, task: Task): Promise<Admitted> {
  let inputs = overGlobal(task.inputs, service.config.globalEnvironment);
  for (let round = 0; round <= MOST_ROUNDS; round++) {
    const verdict = await service.checker.check(session.store.project, { ...task, inputs });
    const costly = verdict.findings.filter((finding) => isError(finding) && COSTLY.has(finding.code));
    if (costly.length > 0) throw new Failure(costly);

    const wanted = new Set(
      verdict.findings.flatMap(({ code, facts }) => (code === 'remote-file' && facts?.url) || []),
    );
    const files = new Map(inputs.files);
    for (const url of wanted) if (fetcher.allows(url)) files.set(url, await fetcher.text(url));
    if (files.size === inputs.files.size) return { ...verdict, inputs };
    inputs = { ...inputs, files };
  }
  return fail('over-limit', `Remote files name one another more than ${MOST_ROUNDS} deep.`);
}
