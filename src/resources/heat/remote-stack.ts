import { randomUUID } from 'node:crypto';
import { type Dict, fail, fromPlain, parseJsonValue, toJson, toPlain } from '../../document/index.ts';
import { type Route, type Service, unlessMissing } from '../../openstack/index.ts';
import { type Context, defineResource, type Instance, type Props, p } from '../kit/index.ts';

interface RemoteStack {
  readonly id: string;
  readonly stack_name: string;
  readonly stack_status: string;
  readonly stack_status_reason: string;
  readonly tags: readonly string[] | null;
  readonly outputs: readonly Dict[];
}

const properties = {
  region: p.string(),
  credential_secret_id: p.string(),
  template: p.string({
    required: true,
    onChange: 'update',
    history: 'What follows is for the remote service to decide.',
  }),
  parameters: p.dict({ default: {}, onChange: 'update' }),
  timeout: p.integer({ onChange: 'update' }),
};

type RemoteProps = Props<typeof properties>;
type Self = Instance<RemoteProps>;

/**
 * The one member of an OS::Heat::Stack in another region or cloud. Templates do not name this type
 * themselves.
 */
export const remoteStack = defineResource({
  type: 'OS::Heat::RemoteStack',
  doc: 'A stack that the orchestration service of another region, project or cloud runs.',
  properties,

  read: fetchStack,
  attributes: {
    stack_name: { type: 'string', changesWith: [], live: ({ stack_name }) => stack_name },
    outputs: {
      type: 'map',
      live: ({ outputs }) =>
        new Map(outputs.map((one) => [one.get('output_key'), one.get('output_value') ?? null])),
    },
  },

  async create(context, props) {
    const body = bodyOf(props, { stack_name: context.physicalName() });
    const service = await serviceOf(context, props);
    return (await service.post<{ stack: RemoteStack }>(['stacks'], body, { serialized: true })).stack.id;
  },
  async find(context, props) {
    const query = { name: context.physicalName() };
    const found = await (await serviceOf(context, props)).list<RemoteStack>(['stacks'], 'stacks', { query });
    return found.map(({ id }) => id);
  },
  finish: (context, self) => untilDone(context, self, () => true),

  async update(context, self) {
    // The previous action's status may show for a moment longer, so a tag tells which action a status belongs
    // to.
    const tag = randomUUID();
    const service = await serviceOf(context, self.props);
    await service.put(routeOf(context, self), bodyOf(self.props, { tags: tag }), { serialized: true });
    await untilDone(
      context,
      self,
      ({ tags, stack_status }) => stack_status.startsWith('UPDATE') && tags?.includes(tag),
    );
  },
  async delete(context, self) {
    const before = await fetchStack(context, self);
    if (!before) return;
    await unlessMissing((await serviceOf(context, self.props)).delete(routeOf(context, self)));
    let hasBegun = before.stack_status !== 'DELETE_FAILED';
    await context.waitFor(`the remote stack ${self.id} to be deleted`, async () => {
      const live = await fetchStack(context, self);
      if (live?.stack_status === 'DELETE_FAILED' && hasBegun) refuseFailed(live);
      hasBegun = true;
      return !live;
    });
  },

  deletion: {
    // The remote stack may have volumes. This also has a failed update retried there, and not replaced.
    holdsData: () => true,
  },
  power: {
    suspend: (context, self) => act(context, self, 'SUSPEND'),
    resume: (context, self) => act(context, self, 'RESUME'),
  },
});

function serviceOf({ cloud }: Context, { region, credential_secret_id }: RemoteProps): Promise<Service> {
  return cloud.remotes.orchestration(region, credential_secret_id);
}

function routeOf(context: Context, { id }: Self): Route {
  return ['stacks', context.physicalName(), id];
}

/** Parameters and outputs never pass through JavaScript's numbers, which would round long integers. */
function bodyOf({ template, parameters, timeout }: RemoteProps, more: object): string {
  const definition = { template, parameters, timeout_mins: timeout || undefined, disable_rollback: true };
  return toJson(fromPlain({ ...definition, ...more }));
}

async function fetchStack(context: Context, self: Self): Promise<RemoteStack | undefined> {
  const service = await serviceOf(context, self.props);
  const text = await unlessMissing(service.get<string>(routeOf(context, self), { raw: true }));
  if (text === undefined) return undefined;
  const shown = (parseJsonValue(text) as Dict).get('stack') as Dict;
  const stack = { ...(toPlain(shown) as object), outputs: shown.get('outputs') ?? [] } as RemoteStack;
  return stack.stack_status === 'DELETE_COMPLETE' ? undefined : stack;
}

async function act(context: Context, self: Self, action: 'SUSPEND' | 'RESUME'): Promise<void> {
  const status = (await fetchStack(context, self))?.stack_status ?? '';
  const isUnderWay = status.startsWith(action) && !status.endsWith('FAILED');
  if (action === 'RESUME' && !/^(SUSPEND|RESUME)/.test(status)) return;
  const service = await serviceOf(context, self.props);
  if (!isUnderWay)
    await service.post([...routeOf(context, self), 'actions'], { [action.toLowerCase()]: null });
  await untilDone(context, self, ({ stack_status }) => stack_status.startsWith(action));
}

async function untilDone(
  context: Context,
  self: Self,
  hasBegun: (live: RemoteStack) => unknown,
): Promise<void> {
  await context.waitFor(`the remote stack ${self.id} to be complete`, async () => {
    const live =
      (await fetchStack(context, self)) ?? fail('vanished', `The remote stack ${self.id} no longer exists.`);
    if (!hasBegun(live) || live.stack_status === 'INIT_COMPLETE') return false;
    if (live.stack_status.endsWith('FAILED')) refuseFailed(live);
    return live.stack_status.endsWith('COMPLETE');
  });
}

function refuseFailed({ stack_name, stack_status, stack_status_reason }: RemoteStack): never {
  return fail(
    'resource-in-error',
    `The remote stack ${stack_name} is ${stack_status}: ${stack_status_reason}`,
  );
}
