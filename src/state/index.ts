export { escapeArnIn, parseStackArn } from './arn.ts';
export {
  decodeFields,
  decodeInputs,
  decodeResource,
  type EncodedInputs,
  type EncodedResource,
  encodeFields,
  encodeInputs,
  encodeResource,
} from './codec.ts';
export {
  type Action,
  type ResourceRecord,
  type State,
  type Status,
  stateText,
  TEMPLATE_TYPE,
  type User,
} from './record.ts';
export type {
  Batch,
  Checkout,
  Holder,
  Message,
  RunOrigin,
  RunSettings,
  Snapshot,
  StackEvent,
  StackName,
  StackRecord,
} from './stack.ts';
export { isStackName, STACK_NAME_RULE } from './stack-name.ts';
