export { checkObjects, markHealth, objectsInService, switchObjects } from './actions.ts';
export { Applier } from './apply.ts';
export { Contexts } from './context.ts';
export { credentialsOf, recordKeyFor, recordKeyIn } from './credentials.ts';
export { Handover } from './inbox.ts';
export { Locks } from './locks.ts';
export { marksToRenew, renewMarks } from './mark-renewal.ts';
export { isMarkOf, pathOfAddress, pathOfMark } from './marks.ts';
export { isKeyOf, keyInName, shorten, tokenPrefix } from './naming.ts';
export { CloudObserver } from './observer.ts';
export { Operation, type OperationOptions } from './operation.ts';
export {
  blankObjectRecord,
  newNestedStackRecord,
  newObjectRecord,
  placeholderRecord,
  type RecordOrigin,
  userOf,
} from './recording.ts';
export { toResourceData } from './resource-data.ts';
export { newStopper, Run, withAddress } from './run.ts';
export type { Runtime } from './runtime.ts';
export { answerAlarm, oldestAlarm, pendingGroup, publishMetadata, scalingOf } from './scaling.ts';
export { discardSnapshot, restoringPatches, takeSnapshot } from './snapshots.ts';
export { configOf, projectSoftware } from './software.ts';
export { tearDown } from './teardown.ts';
export { Timer } from './timer.ts';
