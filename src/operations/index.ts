export { checkTags, type DeployRequest, deployStack } from './deploy.ts';
export { destroyStack, previewRemoval, refuseIfProtected } from './destroy.ts';
export { contextOf, type GuestResource } from './guests/guest-resource.ts';
export { metadataFor, readMetadata } from './guests/metadata.ts';
export { sendSignal, signalResource } from './guests/signals.ts';
export { hasSecretReference, resolveSecrets, withNodeParameters, writeOutputs } from './inventory.ts';
export { failJob, runJob, snapshotWithId } from './jobs.ts';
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
export { recordsForTemplate } from './pending-moves.ts';
export { type Preview, type PreviewRequest, type Proposal, previewStack } from './preview.ts';
export {
  environmentOf,
  filesOf,
  GLOBAL_SCHEME,
  heatExportOf,
  inputsOf,
  isGlobalName,
  mergedEnvironment,
  templateOf,
} from './queries/documents.ts';
export { type Drifted, type DriftReport, detectDrift, driftOf } from './queries/drift.ts';
export { abandonStack, exportStack, forgetStack } from './queries/export.ts';
export {
  compareRuns,
  inputsOfRun,
  listRuns,
  type RunDifference,
  type RunSummary,
  runTimes,
} from './queries/history.ts';
export { awaitedHook } from './queries/hooks.ts';
export {
  evaluateOutput,
  listEvents,
  listResources,
  listStacks,
  loadRecords,
  type Output,
  readOutputs,
  showStack,
  storedScope,
} from './queries/inspect.ts';
export { type Member, StackView } from './queries/stack-view.ts';
export { loadPlan, savePlan } from './saved-plan.ts';
export { scaleStack } from './scale.ts';
export { checkoutOf } from './session/checkout.ts';
export { type Destination, destinationOf } from './session/destination.ts';
export { blankStack, requireStack } from './session/locking.ts';
export { rootScope } from './session/root-scope.ts';
export {
  projectKey,
  redactingErrors,
  type Session,
  type SessionOptions,
  withCloud,
  withSession,
} from './session/session.ts';
export { statePlace } from './session/state-location.ts';
export { type TimingReport, Timings } from './session/timings.ts';
export { deleteSnapshot, listSnapshots, restoreSnapshot, snapshotStack } from './snapshots.ts';
export { addKey, putNewestKeyInForce, reopen, type Transfer, transferState } from './state-maintenance.ts';
export { blueprintFor, planRequest, vetDeletion, vetRequest } from './vetting.ts';
