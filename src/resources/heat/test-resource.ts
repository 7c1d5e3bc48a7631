import { fail } from '../../document/index.ts';
import { type Context, custom, defineResource, type Props, p } from '../kit/index.ts';

const LOAD_ONLY = 'Heat uses it to put load on itself. It changes no result.';
const seconds = p.number({ onChange: 'update' });

const properties = {
  value: p.string({ default: 'test_string', onChange: 'update' }),
  update_replace_value: p.string({ doc: 'Changing it replaces the resource.' }),
  update_replace: p.boolean({
    doc: 'Whether changing value replaces the resource.',
    default: false,
    onChange: 'update',
  }),
  fail: p.boolean({ doc: 'Whether creating and updating fail.', default: false, onChange: 'update' }),
  wait_secs: p.number({
    doc: 'How long each action takes. If negative, it never ends.',
    default: 0,
    onChange: 'update',
  }),
  action_wait_secs: p.record(
    { create: seconds, update: seconds, delete: seconds },
    { doc: 'Overrides wait_secs for single actions.', onChange: 'update' },
  ),
  constraint_prop_secs: p.number({
    doc: LOAD_ONLY,
    default: 0,
    onChange: 'update',
    constraints: [custom('test_constr')],
  }),
  attr_wait_secs: p.number({ doc: LOAD_ONLY, default: 0, onChange: 'update' }),
  client_name: p.string({ doc: LOAD_ONLY, default: '', onChange: 'update' }),
  entity_name: p.string({ doc: LOAD_ONLY, default: '', onChange: 'update' }),
};

type TestProps = Props<typeof properties>;

export const testResource = defineResource({
  type: 'OS::Heat::TestResource',
  doc: 'Waits, fails or is replaced on request, for trying out how a stack behaves.',
  properties,
  attributes: {
    output: { changesWith: ['value'], echoes: 'value', stored: ({ props }) => props.value },
  },

  async finish(context, { props }) {
    await wait(context, props, 'create');
    failIfAsked(props);
  },
  async update(context, { props, changed }) {
    failIfAsked(props);
    if (changed('value')) await wait(context, props, 'update');
  },
  delete: (context, { props }) => wait(context, props, 'delete'),

  naming: { reference: (_self, context) => context.physicalName() },
  planning: {
    judge: (key, _before, after) =>
      key === 'value' && after.update_replace ? { effect: 'replace' } : undefined,
  },
});

function failIfAsked(props: TestProps): void {
  if (props.fail) fail('test-failure', 'The test resource failed, as its "fail" property asks.');
}

async function wait(
  context: Context,
  props: TestProps,
  action: 'create' | 'update' | 'delete',
): Promise<void> {
  const time = props.action_wait_secs?.[action] ?? props.wait_secs;
  if (time < 0) await context.waitFor('a test resource that never ends', async () => false);
  else if (time > 0) await context.sleep(time);
}
