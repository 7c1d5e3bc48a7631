export { type ApplyOptions, type DeployRequest, deployStack } from './deploy.ts';
export { destroyStack } from './destroy.ts';
export * from './export.ts';
export * from './guests/index.ts';
export {
  type EventSummary,
  listEvents,
  listResources,
  listStacks,
  type Output,
  type ResourceSummary,
  readOutputs,
  type StackDetail,
  type StackSummary,
  showStack,
} from './inspect.ts';
export {
  cancelRun,
  checkStack,
  clearHook,
  markResource,
  resumeStack,
  setProtection,
  suspendStack,
} from './operate.ts';
export { type Preview, type PreviewRequest, previewStack } from './preview.ts';
export * from './saved-plan.ts';
export * from './session.ts';
export * from './snapshots.ts';
