import { type Context, defineResource, type Instance, oneOf, type Props, p, range } from '../kit/index.ts';

const ACTIONS = ['CREATE', 'DELETE', 'SUSPEND', 'RESUME'] as const;
const notNegative = { onChange: 'update', constraints: [range(0)] } as const;

const properties = {
  min_wait: p.number({ ...notNegative, doc: 'In seconds.', default: 0 }),
  max_jitter: p.number({ ...notNegative, doc: 'The most that is added to min_wait at random.', default: 0 }),
  jitter_multiplier: p.number({ ...notNegative, doc: 'Seconds for each unit of max_jitter.', default: 1 }),
  actions: p.list({ default: ['CREATE'], onChange: 'update', constraints: [oneOf(...ACTIONS)] }),
};

export const delay = defineResource({
  type: 'OS::Heat::Delay',
  doc: 'Takes a while, to hold back the resources that depend on it.',
  properties,
  finish: pauseOn('CREATE'),
  delete: pauseOn('DELETE'),

  naming: { reference: (_self, context) => context.resourceName },
  power: { suspend: pauseOn('SUSPEND'), resume: pauseOn('RESUME') },
});

type Handler = (context: Context, self: Instance<Props<typeof properties>>) => Promise<void>;

function pauseOn(action: (typeof ACTIONS)[number]): Handler {
  return async (context, { props }) => {
    if (!props.actions.includes(action)) return;
    await context.sleep(props.min_wait + Math.random() * props.max_jitter * props.jitter_multiplier);
  };
}
