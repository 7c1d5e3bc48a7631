import { Diagnostics, didYouMean, fail } from '../document/index.ts';
import {
  backUp,
  blankStack,
  driftOf,
  heldByNone,
  keyOf,
  refuseOwnedObjects,
  rootScope,
  type Session,
  type StackCopy,
  unknownObjects,
  withStateLock,
  writeCopy,
} from '../operations/index.ts';
import type { ListedObject } from '../resources/index.ts';
import {
  type Address,
  type LifecycleRules,
  ROOT,
  STACK_TYPE,
  type StackEvent,
  type StackRecord,
} from '../state/index.ts';
import type { StackInputs } from '../template/index.ts';
import { lookupsIn, Records } from '../tree/index.ts';
import { Clues } from './clues.ts';
import { gapsIn, withEarlierGaps } from './gaps.ts';
import type { RecoveredObject } from './object-records.ts';
import { byResource, leftoversIn, lostSecretsIn, matchedIn, type RecoveryReport } from './report.ts';
import { StackRebuilder } from './stack-rebuilder.ts';
import { type Choices, findStartingPoint } from './starting-point.ts';
import { type Survey, surveyProject } from './survey.ts';

export interface RecoverOptions extends Choices {
  /**
   * Gives the template and values that were last deployed.
   * @param stored Those that the state or the backup holds, if there is either.
   */
  inputs(stored: StackInputs | undefined): Promise<StackInputs>;
  /** By address: the id of an object, or the value of a generated secret. */
  readonly imports?: ReadonlyMap<Address, string> | undefined;
  /** The stack's rules in `hearth.yaml`, if it is in a project. */
  readonly rules?: LifecycleRules | undefined;
  /** Sees what would be stored, and throws to refuse. */
  approve(report: RecoveryReport): void | Promise<void>;
}

type Findings = Pick<RecoveryReport, 'matched' | 'missing' | 'lostSecrets' | 'leftovers' | 'warnings'>;

interface Recovered {
  readonly copy: StackCopy;
  readonly findings: Findings;
}

/** Rebuilds a stack's state, or brings a stale one up to date. It changes no object in the cloud. */
export async function recoverStack(
  session: Session,
  name: string,
  options: RecoverOptions,
): Promise<RecoveryReport> {
  const blank = blankStack(session, name);
  const stored = (await session.store.stacks(name))[0]?.record;
  const survey = await surveyProject(session.cloud);
  const {
    stackId = blank.id,
    copy: start,
    backup,
    warnings: backupWarnings,
  } = await findStartingPoint(session, name, stored, survey, options);
  for (const record of start?.records ?? []) session.secrets.addRecord(record);

  const base = start ?? emptyCopy({ ...blank, id: stackId });
  const serial = Math.max(base.stack.serial, stored?.serial ?? 0) + 1;
  const isCorrection =
    Boolean(options.imports?.size) || (backup === undefined && lastRecoveryOf(base.stack) !== undefined);
  const isCurrent = start !== undefined && !isCorrection && !(await isBehindCloud(session, start, survey));
  const { copy, findings } = isCurrent
    ? asItIs(session, start)
    : await rebuild(session, base, serial, survey, options);
  await refuseOwnedObjects(session, copy);

  const upToDate = isCurrent && backup === undefined;
  const warnings = [...backupWarnings, ...survey.warnings, ...findings.warnings].map((one) =>
    session.secrets.redactDiagnostic(one),
  );
  const report = { stack: name, id: stackId, backup: backup ?? null, upToDate, ...findings, warnings };
  if (upToDate) return report;
  await options.approve(report);

  await withStateLock(session, { ...blank, id: stackId }, async (lease) => {
    if (lease.stack.serial !== (stored?.serial ?? 0))
      fail('plan-outdated', `Another run has changed "${name}" meanwhile.`, {
        hint: 'Run the command again.',
      });
    const stack = { ...copy.stack, serial, updatedAt: session.clock.now() };
    await writeCopy(session.store, lease, { ...copy, stack, events: eventsOfRecovery(session, stack) });
    await backUp(session, stack);
  });
  return report;
}

function emptyCopy(stack: StackRecord): StackCopy {
  return { stack, revisions: new Map(), records: [], events: [], deployments: [], signals: new Map() };
}

/** Whether the cloud shows that objects were made or moved after the copy was taken. */
async function isBehindCloud(
  session: Session,
  { stack, records: all }: StackCopy,
  survey: Survey,
): Promise<boolean> {
  const records = new Records(all);
  const clues = new Clues(survey, stack, records);
  if (records.objects.some((record) => clues.hasMovedOn(record))) return true;
  const unknown = unknownObjects([...survey.objects, ...survey.guestContainers], stack, records);
  return (await heldByNone(session, unknown, stack.id)).length > 0;
}

function asItIs({ secrets }: Session, copy: StackCopy): Recovered {
  const objects = new Records(copy.records).objects.map((record) => ({ record, by: 'records' as const }));
  return {
    copy,
    findings: {
      matched: matchedIn(objects, secrets),
      missing: [],
      lostSecrets: [],
      leftovers: [],
      warnings: [],
    },
  };
}

/** The serial number of the stack's last run, if that run rebuilt its records. */
function lastRecoveryOf({ action, leftoverKeys, revision, serial }: StackRecord): number | undefined {
  return leftoverKeys && revision === serial && action === 'ADOPT' ? serial : undefined;
}

/** @param revision The serial number of the recovery, which also numbers its inputs. */
async function rebuild(
  session: Session,
  base: StackCopy,
  revision: number,
  survey: Survey,
  options: RecoverOptions,
): Promise<Recovered> {
  const { imports = new Map() } = options;
  const inputs = await options.inputs(base.revisions.get(base.stack.revision ?? 0));
  const stack = { ...base.stack, serial: revision, revision };
  const rebuilder = new StackRebuilder(session, stack, {
    survey,
    earlier: new Records(base.records),
    imports,
    lastRecovery: lastRecoveryOf(base.stack),
  });
  const root = await rootScope(session, stack, inputs, rebuilder.parts.observer);
  await rebuilder.rebuild(root);
  refuseUnusedImports(rebuilder, imports);

  const { records } = rebuilder;
  const leftovers = await heldByNone(session, findLeftovers(rebuilder, survey), stack.id);
  const objects = rebuilder.objects.map((object) => withEarlierGaps(object, base.stack));
  const findings = await findingsOf(session, rebuilder, objects, leftovers);
  if (base.records.length === 0 && findings.matched.length === 0) refuseEmpty(stack, leftovers);
  const isWhole = findings.missing.length === 0 && !rebuilder.objects.some(({ isStandIn }) => isStandIn);
  const deployed = new Set(records.objects.map(({ phase }) => phase.id));
  const copy: StackCopy = {
    ...base,
    stack: {
      ...stack,
      ...{ action: 'ADOPT', status: 'COMPLETE', reason: '' },
      goodRevision: isWhole ? revision : undefined,
      rules: stack.rules ?? standingRules(options.rules),
      moves: undefined,
      movesUndone: undefined,
      description: root.blueprint.description,
      vetted: lookupsIn(root),
      recovery: gapsIn(objects, base.stack),
      leftoverKeys: leftovers.flatMap((object) => keyOf(object) ?? []),
    },
    revisions: new Map([...base.revisions, [revision, inputs]]),
    records: records.all,
    deployments: base.deployments.filter(([{ id }]) => deployed.has(id)),
  };
  return { copy, findings };
}

/** The rules that `down` and `drift` go by. The others are for the next `up` to follow. */
function standingRules(rules: LifecycleRules | undefined): LifecycleRules | undefined {
  return rules && { protect: rules.protect, ignoreChanges: rules.ignoreChanges };
}

function findLeftovers({ records, parts: { clues } }: StackRebuilder, { objects }: Survey): ListedObject[] {
  const unplaced = objects.filter(
    (object) => (object.mark || clues.hasProvenName(object)) && clues.mayBeOwn(object),
  );
  return [...new Set([...clues.marked, ...unplaced])].filter(
    (object) => !records.get(keyOf(object) ?? '') && records.withId(object.id).length === 0,
  );
}

async function findingsOf(
  { secrets }: Session,
  rebuilder: StackRebuilder,
  objects: readonly RecoveredObject[],
  leftovers: readonly ListedObject[],
): Promise<Findings> {
  const { records, missing, parts } = rebuilder;
  const warnings = new Diagnostics();
  for (const [key, deviations] of await driftOf(records, parts.observer)) {
    const keys = deviations.map(({ property }) => `"${property}"`).join(', ');
    if (keys) {
      warnings.warn(
        'adopted-with-drift',
        `"${records.get(key)?.address}" is recovered as it is, though it differs from the template in ${keys}.`,
        {
          hint: 'If the template is not the one that was last deployed, give that one. Otherwise "up --fix-drift" puts it right.',
        },
      );
    }
  }
  const candidateFor = (resource: Address): string | null => {
    const id = parts.matcher.doubts.get(resource)?.id;
    return id === undefined ? null : secrets.redact(id);
  };
  return {
    matched: matchedIn(objects, secrets),
    missing: byResource(missing.map((resource) => ({ resource, candidate: candidateFor(resource) }))),
    lostSecrets: lostSecretsIn(objects),
    leftovers: leftoversIn(leftovers, secrets),
    warnings: warnings.all,
  };
}

function refuseUnusedImports({ objects }: StackRebuilder, imports: ReadonlyMap<Address, string>): void {
  const addresses = objects.map(({ record }) => record.address);
  const unused = [...imports.keys()].find((address) => !addresses.includes(address));
  if (unused === undefined) return;
  fail('cannot-import', `Nothing can be imported as "${unused}": the template has no such object.`, {
    hint: didYouMean(unused, addresses),
  });
}

function refuseEmpty({ name }: StackRecord, leftovers: readonly ListedObject[]): never {
  const message =
    leftovers.length > 0
      ? `None of the objects of "${name}" has a place in this template.`
      : `The project has no object of a stack "${name}", and no backup of one was found.`;
  return fail('nothing-to-recover', message, {
    hint: '"hearth orphans" lists the marked objects that no stack here has. Name one with no mark by --import RESOURCE=ID.',
  });
}

function eventsOfRecovery({ holder, clock }: Session, { id, serial, revision }: StackRecord): StackEvent[] {
  const event = {
    time: clock.now(),
    address: ROOT,
    type: STACK_TYPE,
    physicalId: id,
    action: 'ADOPT',
  } as const;
  const origin = { serial, revision, user: holder.user, host: holder.host };
  return [
    { ...event, status: 'IN_PROGRESS', reason: '', origin },
    { ...event, status: 'COMPLETE', reason: 'Its state was recovered.' },
  ];
}
