import { custom, describeResource, length, oneOf, p, type ResourceType, range } from '../kit/index.ts';

const mistralTrigger = describeResource({
  type: 'OS::Zaqar::MistralTrigger',
  doc: 'Runs a workflow for each message on a queue.',
  properties: {
    queue_name: p.string({ required: true, constraints: [custom('zaqar.queue')] }),
    ttl: p.integer({ default: 220367260800, onChange: 'update', constraints: [range(60)] }),
    workflow_id: p.string({ required: true, onChange: 'update', constraints: [custom('mistral.workflow')] }),
    params: p.map({ default: {}, onChange: 'update' }),
    input: p.map({ default: {}, onChange: 'update' }),
  },
});

const queue = describeResource({
  type: 'OS::Zaqar::Queue',
  doc: 'A message queue.',
  properties: {
    name: p.string({ constraints: [length(undefined, 64)] }),
    metadata: p.map({ onChange: 'update' }),
  },
  attributes: {
    queue_id: { support: 'hidden' },
    href: {},
  },
});

const signedQueueURL = describeResource({
  type: 'OS::Zaqar::SignedQueueURL',
  doc: 'A signature that opens a queue to those with no account.',
  properties: {
    queue: p.string({ required: true }),
    paths: p.list(),
    ttl: p.integer(),
    methods: p.listOf(p.string({ constraints: [oneOf('GET', 'DELETE', 'PATCH', 'POST', 'PUT')] })),
  },
  attributes: {
    signature: { secret: true },
    expires: {},
    paths: {},
    methods: {},
    project: {},
    query_str: { secret: true },
  },
});

const subscription = describeResource({
  type: 'OS::Zaqar::Subscription',
  doc: "Forwards a queue's messages to a URL or a mailbox.",
  properties: {
    queue_name: p.string({ required: true, constraints: [custom('zaqar.queue')] }),
    subscriber: p.string({ required: true, onChange: 'update' }),
    ttl: p.integer({ default: 220367260800, onChange: 'update', constraints: [range(60)] }),
    options: p.map({ onChange: 'update' }),
  },
});

export const types: readonly ResourceType[] = [mistralTrigger, queue, signedQueueURL, subscription];
