export { blankStack } from './access.ts';
export { rootScope } from './binding.ts';
export { checkoutOf } from './checkout.ts';
export * from './critical-path.ts';
export { type ApplyOptions, checkTags, type DeployRequest, deployStack } from './deploy.ts';
export * from './destination.ts';
export { destroyStack, previewRemoval, refuseIfProtected } from './destroy.ts';
export * from './documents.ts';
export { type Drifted, type DriftReport, detectDrift } from './drift.ts';
export * from './export.ts';
export * from './guests/index.ts';
export * from './history.ts';
export {
  type EventSummary,
  evaluateOutput,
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
export * from './jobs.ts';
export { moveResource } from './move.ts';
export {
  cancelRun,
  checkStack,
  clearHook,
  isSuspended,
  markResource,
  refuseIfSuspended,
  resumeStack,
  setProtection,
  suspendStack,
} from './operate.ts';
export * from './place.ts';
export { type Preview, type PreviewRequest, type Proposal, previewStack } from './preview.ts';
export * from './saved-plan.ts';
export { scaleStack } from './scale.ts';
export * from './session.ts';
export * from './snapshots.ts';
export * from './timings.ts';
export * from './upkeep.ts';
export { checkInputs } from './validate/index.ts';
export * from './validate/outline.ts';
export * from './vetting.ts';
export * from './view.ts';
