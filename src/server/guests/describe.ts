import { fail } from '../../document/index.ts';
import {
  contextOf,
  type GuestResource,
  type Member,
  redactingErrors,
  type StackView,
} from '../../operations/index.ts';
import { instanceOf, objectTypeOf } from '../../tree/index.ts';
import { actionReply, argumentsOf } from '../cfn/replies.ts';
import { resourceDetail } from '../cfn/shapes.ts';
import type { Reply } from '../route.ts';
import {
  admit,
  admitByHeatCredential,
  type GuestCall,
  isGuestCredential,
  refuseReach,
  refuseSignature,
} from './admission.ts';
import { readSignature } from './signatures.ts';

const ACTION = 'DescribeStackResource';

/** Answers the one action that a guest can take. `undefined` if the request is not a guest's. */
export async function describeForGuest(call: GuestCall): Promise<Reply | undefined> {
  const parameters = argumentsOf(call);
  const { accessKey, isSignedWith } = readSignature(call, parameters);
  const guest = isGuestCredential(accessKey)
    ? ((await admit(call, accessKey, ({ secretKey }) => isSignedWith(secretKey))) ?? refuseSignature())
    : await admitByHeatCredential(call, accessKey, ({ secretKey }) => !!secretKey && isSignedWith(secretKey));
  if (!guest) return undefined;
  const { view } = guest;
  if (parameters.get('Action') !== ACTION) refuseReach();
  if (!namesStack(parameters.get('StackName') ?? '', view)) refuseReach();

  const member = await memberFor(guest, parameters.get('LogicalResourceId') ?? '');
  const detail = await redactingErrors(view.session, () => resourceDetail(view, member, true));
  return actionReply(call, ACTION, { StackResourceDetail: detail });
}

async function memberFor(guest: GuestResource, name: string): Promise<Member> {
  const { view, record } = guest;
  // A server that is being replaced goes on getting its own deployments.
  if (name === record.name) return { name, type: record.declaredType, record, requiredBy: [] };
  if (!(await mayRead(guest, name))) refuseReach();
  const member = await view.member(name);
  return member ?? fail('no-such-resource', `The stack "${view.name}" has no resource "${name}".`);
}

function namesStack(identifier: string, { name, id }: StackView): boolean {
  return identifier === name || identifier === id || identifier.endsWith(`:stacks/${name}/${id}`);
}

async function mayRead(guest: GuestResource, resource: string): Promise<boolean> {
  const type = objectTypeOf(guest.record);
  if (!type?.guest?.mayRead) return false;
  const context = contextOf(guest, (await guest.view.records()).all);
  return type.guest.mayRead(context, instanceOf(type, guest.record), resource);
}
