import { fail } from '../../document/index.ts';
import { redactingErrors } from '../../operations/index.ts';
import { authorise } from '../access.ts';
import { describeForGuest } from '../guests/describe.ts';
import type { RuleName } from '../policy/defaults.ts';
import type { Call, Reply, Route } from '../route.ts';
import { ACTIONS } from './actions.ts';
import { actionReply, argumentsOf } from './replies.ts';
import { claimOf } from './signatures.ts';

export const ACTION_ROUTES: readonly Route[] = (['GET', 'POST'] as const).map((method) => ({
  method,
  path: '/v1',
  summary: `Take a signed action: ${[...ACTIONS.keys()].join(', ')}`,
  query: [
    ...['Action', 'ContentType', 'StackName', 'LogicalResourceId', 'PhysicalResourceId'],
    ...['TemplateBody', 'TemplateUrl', 'TimeoutInMinutes', 'DisableRollback', 'OnFailure'],
  ],
  access: 'guest',
  handle: takeAction,
}));

async function takeAction(call: Call): Promise<Reply> {
  const given = argumentsOf(call);
  const name = given.get('Action') ?? '';
  const guestsAnswer = await describeForGuest(call);
  if (guestsAnswer) return guestsAnswer;

  const token = await call.service.callers.tokenForSignature(claimOf(call, given));
  const action = ACTIONS.get(name) ?? fail('unknown-action', `There is no action "${name}".`);
  const rule = `cloudformation:${name}` as RuleName;
  const userCall = await authorise({ ...call, headers: { 'x-auth-token': token } }, rule);
  return actionReply(call, name, await redactingErrors(userCall.session, () => action(userCall, given)));
}
