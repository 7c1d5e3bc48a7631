import { describeResource, oneOf, p, type ResourceType, range } from '../kit/index.ts';

const waitCondition = describeResource({
  type: 'OS::Heat::WaitCondition',
  doc: 'Holds the stack until its handle has had enough signals.',
  properties: {
    handle: p.string({ required: true }),
    timeout: p.number({ required: true, constraints: [range(1, 43200)] }),
    count: p.integer({ default: 1, onChange: 'update', constraints: [range(1)] }),
  },
  attributes: { data: { type: 'string' } },
});

const waitConditionHandle = describeResource({
  type: 'OS::Heat::WaitConditionHandle',
  doc: 'An endpoint to which a guest reports that it is done.',
  properties: {
    signal_transport: p.string({
      default: 'TOKEN_SIGNAL',
      constraints: [
        oneOf('CFN_SIGNAL', 'TEMP_URL_SIGNAL', 'HEAT_SIGNAL', 'NO_SIGNAL', 'ZAQAR_SIGNAL', 'TOKEN_SIGNAL'),
      ],
    }),
  },
  attributes: {
    token: { type: 'string', secret: true },
    endpoint: { type: 'string', secret: true },
    curl_cli: { type: 'string', secret: true },
    signal: { type: 'string', secret: true },
  },
});

const updateWaitConditionHandle = describeResource({
  type: 'OS::Heat::UpdateWaitConditionHandle',
  doc: 'A wait condition handle that every update replaces.',
  properties: {},
});

const swiftSignal = describeResource({
  type: 'OS::Heat::SwiftSignal',
  doc: 'Holds the stack until its Swift handle has had enough signals.',
  properties: {
    handle: p.string({ required: true }),
    timeout: p.number({ required: true, constraints: [range(1, 43200)] }),
    count: p.integer({ default: 1, constraints: [range(1, 1000)] }),
  },
  attributes: { data: { type: 'string' } },
});

const swiftSignalHandle = describeResource({
  type: 'OS::Heat::SwiftSignalHandle',
  doc: 'A temporary Swift URL to which a guest reports that it is done.',
  properties: {},
  attributes: {
    token: { type: 'string', secret: true },
    endpoint: { type: 'string', secret: true },
    curl_cli: { type: 'string', secret: true },
  },
});

const cfnWaitCondition = describeResource({
  type: 'AWS::CloudFormation::WaitCondition',
  doc: 'Holds the stack until its handle has had enough signals.',
  properties: {
    Handle: p.string({ required: true }),
    Timeout: p.integer({ required: true, constraints: [range(1, 43200)] }),
    Count: p.integer({ default: 1, onChange: 'update', constraints: [range(1)] }),
  },
  attributes: { Data: { type: 'string' } },
});

const cfnWaitConditionHandle = describeResource({
  type: 'AWS::CloudFormation::WaitConditionHandle',
  doc: 'A signed URL to which a guest reports that it is done.',
  properties: {},
});

export const types: readonly ResourceType[] = [
  waitCondition,
  waitConditionHandle,
  updateWaitConditionHandle,
  swiftSignal,
  swiftSignalHandle,
  cfnWaitCondition,
  cfnWaitConditionHandle,
];
