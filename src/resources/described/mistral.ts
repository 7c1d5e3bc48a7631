import { custom, describeResource, length, oneOf, p, type ResourceType } from '../kit/index.ts';

const action = p.record({
  workflow: p.string({ required: true, constraints: [custom('mistral.workflow')] }),
  params: p.map({ default: {} }),
});

const cronTrigger = describeResource({
  type: 'OS::Mistral::CronTrigger',
  doc: 'Runs a workflow on a schedule.',
  properties: {
    name: p.string(),
    pattern: p.string({ constraints: [custom('cron_expression')] }),
    workflow: p.record(
      { name: p.string({ required: true, constraints: [custom('mistral.workflow')] }), input: p.map() },
      { required: true },
    ),
    first_time: p.string(),
    count: p.integer(),
  },
  attributes: {
    next_execution_time: { type: 'string' },
    remaining_executions: { type: 'integer' },
  },
});

const externalResource = describeResource({
  type: 'OS::Mistral::ExternalResource',
  doc: 'A resource whose every action is a Mistral workflow.',
  properties: {
    actions: p.record(
      { CREATE: action, UPDATE: action, SUSPEND: action, RESUME: action, DELETE: action },
      { required: true },
    ),
    input: p.map({ default: {}, onChange: 'update' }),
    description: p.string({ default: 'Heat managed' }),
    replace_on_change_inputs: p.list({ default: [] }),
    always_update: p.boolean({ default: false }),
  },
  attributes: { output: { type: 'map' } },
});

const workflow = describeResource({
  type: 'OS::Mistral::Workflow',
  doc: 'A graph of tasks that runs when it is signalled.',
  properties: {
    name: p.string(),
    type: p.string({ required: true, onChange: 'update', constraints: [oneOf('direct', 'reverse')] }),
    use_request_body_as_input: p.boolean({ onChange: 'update' }),
    tags: p.list({ onChange: 'update' }),
    description: p.string({ onChange: 'update' }),
    input: p.map({ onChange: 'update' }),
    output: p.map({ onChange: 'update' }),
    params: p.map({ onChange: 'update' }),
    task_defaults: p.record(
      {
        on_success: p.list(),
        on_error: p.list(),
        on_complete: p.list(),
        requires: p.list(),
        retry: p.map(),
        wait_before: p.integer(),
        wait_after: p.integer(),
        pause_before: p.boolean(),
        timeout: p.integer(),
        concurrency: p.integer(),
      },
      { onChange: 'update' },
    ),
    tasks: p.listOf(
      p.record({
        name: p.string({ required: true }),
        description: p.string(),
        input: p.map(),
        action: p.string(),
        workflow: p.string({ constraints: [custom('mistral.workflow')] }),
        publish: p.map(),
        on_success: p.list(),
        on_error: p.list(),
        on_complete: p.list(),
        policies: p.map({ support: 'hidden' }),
        requires: p.list(),
        retry: p.map(),
        wait_before: p.integer(),
        wait_after: p.integer(),
        pause_before: p.boolean(),
        timeout: p.integer(),
        with_items: p.string(),
        keep_result: p.boolean(),
        concurrency: p.integer(),
        target: p.string(),
        join: p.string(),
      }),
      { required: true, onChange: 'update', constraints: [length(1)] },
    ),
  },
  attributes: {
    data: { type: 'map' },
    alarm_url: { type: 'string', secret: true },
    executions: { type: 'list' },
  },
});

export const types: readonly ResourceType[] = [cronTrigger, externalResource, workflow];
