import { fail } from '../document/index.ts';
import { type Member, type Session, StackView } from '../operations/index.ts';
import type { ResourceRecord } from '../state/index.ts';
import { addressesDownTo, parentAddress, parseStackArn } from '../state/index.ts';
import type { RootStack } from '../store/index.ts';
import { objectTypeOf, Records } from '../tree/index.ts';
import { inProject } from './access.ts';
import { noteStack } from './audit.ts';
import type { UserCall } from './route.ts';
import type { Service } from './service.ts';
import { projectIdOf } from './status.ts';

/** A nested stack's name ends with the key of the record that owns it. */
const NESTED_NAME = /-([a-z2-7]{12})$/;

/** Where a root or nested stack is in the store. */
export interface StackLocation {
  readonly root: RootStack;
  readonly owners: readonly ResourceRecord[];
}

export interface Located {
  readonly session: Session;
  readonly view: StackView;
}

/** Finds the stack at `/stacks/:stack/:id`. As in Heat, a deleted stack is found only by a GET. */
export async function locateStack(call: UserCall): Promise<Located> {
  const { stack: name = '', id = '' } = call.params;
  const located = open(call, await placeWithId(call.service, id));
  const isGone = call.method !== 'GET' && located?.view.root.record.deletedAt !== undefined;
  return located?.view.name === name && !isGone ? noted(call, located) : refuseStack(name);
}

/** The stack with this name, id or ARN. Only an id finds a deleted one, or another project's for an administrator. */
export async function findStack(call: UserCall, identifier: string): Promise<Located> {
  const { service, session } = call;
  const id = parseStackArn(identifier)?.id ?? identifier;
  const [named] = await service.stateReader.stacks({ project: session.store.project, name: identifier });
  return noted(
    call,
    open(call, await placeWithId(service, id)) ??
      open(call, named ? { root: named, owners: [] } : await nestedPlaceNamed(service, identifier)) ??
      refuseStack(identifier),
  );
}

/** The resource at `/resources/:resource`. */
export async function locateResource(call: UserCall): Promise<Located & { readonly member: Member }> {
  const located = await locateStack(call);
  const { resource = '' } = call.params;
  const member = await located.view.member(resource);
  return member
    ? { ...located, member }
    : fail('no-such-resource', `The stack "${located.view.name}" has no resource "${resource}".`);
}

/** Finds a root or nested stack by id, in any project. The caller must check permissions. */
export async function placeWithId(
  service: Pick<Service, 'stateReader'>,
  id: string,
): Promise<StackLocation | undefined> {
  const root = await service.stateReader.stack(id);
  if (root) return { root, owners: [] };
  const found = await service.stateReader.resourcesBy('physical_id', id);
  return placeOfOwner(
    service,
    found.find(({ record }) => !objectTypeOf(record)),
  );
}

async function nestedPlaceNamed(service: Service, name: string): Promise<StackLocation | undefined> {
  const key = NESTED_NAME.exec(name)?.[1];
  const found = key ? await service.stateReader.resourcesBy('key', key) : [];
  return placeOfOwner(
    service,
    found.find(({ record }) => record.physicalName === name && !objectTypeOf(record)),
  );
}

async function placeOfOwner(
  { stateReader }: Pick<Service, 'stateReader'>,
  found: { rootId: string; record: ResourceRecord } | undefined,
): Promise<StackLocation | undefined> {
  const root = found && (await stateReader.stack(found.rootId));
  if (!found || !root) return undefined;
  const above = addressesDownTo(parentAddress(found.record.address));
  const records = new Records(above.length > 0 ? await stateReader.resourcesAt(found.rootId, above) : []);
  const owners = [found.record];
  for (let next = records.parentOf(found.record); next; next = records.parentOf(next)) owners.unshift(next);
  return { root, owners };
}

/** Opens a view of the stack. For anyone but an administrator, another project's stack does not exist. */
export function open(
  call: UserCall,
  place: StackLocation | undefined,
  inAnyProject: boolean = call.rights.isAdmin,
): Located | undefined {
  if (!place) return undefined;
  const { service, caller } = call;
  const { root, owners } = place;
  const isOwn = root.project === call.session.store.project;
  if (!isOwn && !inAnyProject) return undefined;
  const session = isOwn
    ? call.session
    : {
        ...service.session(
          { ...caller, cloud: inProject(caller.cloud, projectIdOf(root)) },
          call.claim,
          root.project,
        ),
        secrets: call.session.secrets,
      };
  return { session, view: new StackView(session, service.stateReader, root, owners) };
}

function noted(call: UserCall, located: Located): Located {
  noteStack(call, located.view);
  return located;
}

function refuseStack(name: string): never {
  return fail('no-such-stack', `There is no stack "${name}".`);
}
