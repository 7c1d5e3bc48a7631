import { type Dict, Failure, fail } from '../../document/index.ts';
import { findType } from '../../resources/index.ts';
import { failsValidation } from '../checking/task.ts';
import { admitRequest, INPUT_KEYS } from '../inputs.ts';
import { badRequest, bodyOf, flag } from '../request.ts';
import { PROJECT, type Route, type UserCall } from '../route.ts';

/** The one error that Heat lets a client ignore by its number. */
const TYPE_UNAVAILABLE = 99001;

export const VALIDATE_ROUTES: readonly Route[] = [
  {
    method: 'POST',
    path: `${PROJECT}/validate`,
    summary: 'Check a template, and describe its parameters',
    query: ['show_nested', 'ignore_errors'],
    body: INPUT_KEYS,
    // Validating changes nothing, but it has a rule of its own: it takes the service's time, and may make it
    // fetch files.
    access: 'stacks:validate_template',
    handle: async (call) => ({
      headers: { 'content-type': 'application/json' },
      text: await validateRequest(call, bodyOf(call)),
    }),
  },
];

/** Gives the report as JSON. */
export async function validateRequest(call: UserCall, body: Dict): Promise<string> {
  const ignored = (call.query.get('ignore_errors') || undefined)?.split(',') ?? [];
  if (!ignored.every((code) => /^\d+$/.test(code))) badRequest('"ignore_errors" must be a list of numbers.');
  const withNested = flag(call, 'show_nested');
  const { findings, report } = await admitRequest(call, body, { report: { withNested } });
  if (!report) throw new Failure(findings.filter(failsValidation));
  // A remote file that may not be fetched is an error here. The command line only warns, since the template
  // may be meant for a cloud that can fetch it.
  const unfetched = findings.filter(({ code }) => code === 'remote-file');
  if (unfetched.length > 0) throw new Failure(unfetched.map((each) => ({ ...each, severity: 'error' })));

  const unavailable = report.types.find((name) => findType(name)?.kind === 'described');
  if (unavailable && !ignored.map(Number).includes(TYPE_UNAVAILABLE))
    fail('not-deployable', `Hearth can validate the type ${unavailable}, but not deploy it.`, {
      facts: { type: unavailable },
    });
  return report.json;
}
