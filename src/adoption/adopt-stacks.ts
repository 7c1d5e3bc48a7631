import { type Diagnostic, Diagnostics, type Dict, fail } from '../document/index.ts';
import { type Cloud, CloudError, type Reference } from '../openstack/index.ts';
import { projectKeyIn, redactingErrors, type Session } from '../operations/index.ts';
import type { Trust } from '../state/index.ts';
import { objectTypeOf, Secrets } from '../tree/index.ts';
import {
  type AdoptedStack,
  type AdoptRequest,
  findInHeat,
  type PreparedAdoption,
  prepareAdoption,
} from './adopt-stack.ts';
import { HeatReader, type HeatStack } from './heat-reader.ts';
import { findTrusts } from './heat-trusts.ts';

export type { AdoptedStack, AdoptRequest };

export interface AdoptOptions extends AdoptRequest {
  /** Heat's endpoint. By default, the one in the catalog. */
  readonly heatUrl?: string | undefined;
  /** The service's user, to whom Heat's trusts are made out. */
  readonly trustee?: Trustee | undefined;
  /** A rehearsal: nothing is stored. */
  readonly isDryRun: boolean;
  /** Sees what would be adopted before anything is stored, and throws to refuse. */
  approve(outcome: AdoptionReport): Promise<void>;
}

export interface Trustee {
  readonly user: Reference;
  logIn(trustId: string): Promise<Cloud>;
}

/** What can be had of a stack only in its owner's name. */
interface OwnersPart {
  readonly trust: Trust | undefined;
  /** `undefined` if they cannot be read. */
  readonly snapshots: readonly Dict[] | undefined;
}

const USUAL_TRUSTEE = { name: 'heat' };

export interface AdoptionReport {
  readonly adopted: readonly AdoptedStack[];
  /** The stacks that an earlier run has already adopted. */
  readonly skipped: readonly StackSummary[];
  readonly refused: readonly (StackSummary & { readonly errors: readonly Diagnostic[] })[];
}

type StackSummary = Pick<AdoptedStack, 'stack' | 'id' | 'projectId'>;

export async function adoptStack(
  session: Session,
  nameOrId: string,
  options: AdoptOptions,
): Promise<AdoptedStack> {
  const heat = await readerFor(session.cloud, options.heatUrl);
  const { adoption, listed, store } = await prepareAdoption(
    session,
    heat,
    await findInHeat(session, heat, nameOrId),
    options,
  );
  const snapshots = await heat.snapshots(listed);
  await options.approve({ adopted: [adoption], skipped: [], refused: [] });
  if (!options.isDryRun) await store(snapshots);
  return adoption;
}

/**
 * Adopts every project's stacks, as an administrator. Each stack is adopted whole or not at all, and a
 * refused stack does not stop the others.
 * @param only The name or id of the one stack to adopt.
 */
export async function adoptAllProjects(
  session: Session,
  only: string | undefined,
  options: AdoptOptions,
): Promise<AdoptionReport> {
  if (!session.cloud.identity.roles.some((role) => role.toLowerCase() === 'admin'))
    fail('forbidden', 'Adopting the stacks of all projects needs the role "admin".');
  const heat = await readerFor(session.cloud, options.heatUrl);
  const inHeat = await heat.roots();
  const all = inHeat.filter(({ id, stack_name }) => [undefined, id, stack_name].includes(only));
  if (only !== undefined && all.length === 0) fail('no-such-stack', `Heat has no stack "${only}".`);

  const candidates: PreparedAdoption[] = [];
  const skipped: StackSummary[] = [];
  const refused: AdoptionReport['refused'][number][] = [];
  for (const listed of all) {
    const own = await sessionIn(session, listed);
    const about = { stack: listed.stack_name, id: listed.id, projectId: own.cloud.identity.projectId };
    const errors = new Diagnostics();
    if (await isAdopted(session, listed)) skipped.push(about);
    else {
      const prepared = await redactingErrors(own, () => prepareAdoption(own, heat, listed, options)).catch(
        (error) => errors.absorb(error),
      );
      if (prepared) candidates.push(prepared);
      else refused.push({ ...about, errors: errors.all });
    }
  }

  const nestedIds = new Set(candidates.flatMap((prepared) => prepared.nestedIds));
  const roots = candidates.filter(({ adoption }) => !nestedIds.has(adoption.id));
  const trusts = await findTrusts(
    session,
    options.trustee?.user ?? USUAL_TRUSTEE,
    roots.map(({ listed }) => listed),
    inHeat,
  );
  const ready: (readonly [PreparedAdoption, OwnersPart])[] = [];
  for (const prepared of roots)
    ready.push([
      prepared,
      await readAsOwner(session, prepared.listed, trusts.get(prepared.adoption.id), options),
    ]);
  const outcome = {
    adopted: ready.map(([prepared, part]) => forService(prepared, part)),
    skipped,
    refused: refused.filter(({ id }) => !nestedIds.has(id)),
  };
  await options.approve(outcome);
  for (const [{ store }, { snapshots = [], trust }] of options.isDryRun ? [] : ready)
    await store(snapshots, trust);
  return outcome;
}

/** Logs in with the stack's trust, which shows that the service can too, and reads the snapshots with it. */
async function readAsOwner(
  { cloud }: Session,
  stack: HeatStack,
  trust: Trust | undefined,
  { trustee, heatUrl }: AdoptOptions,
): Promise<OwnersPart> {
  const owners = trust && (await trustee?.logIn(trust.id).catch(unlessDead));
  const reader = owners ?? (stack.project === cloud.identity.projectId ? cloud : undefined);
  return {
    trust: trustee && !owners ? undefined : trust,
    snapshots: reader && (await (await readerFor(reader, heatUrl)).snapshots(stack)),
  };
}

/** Keystone keeps the trust of a user who is disabled or has lost a role, and refuses to log in with it. */
function unlessDead(error: unknown): undefined {
  if (error instanceof CloudError && [401, 403, 404].includes(error.facts.status ?? 0)) return undefined;
  throw error;
}

/** Reports an adoption for a service that takes Heat's addresses, and so answers its guests and alarms. */
function forService(
  { adoption, wasExported, hasHadSnapshots, lostDependencies }: PreparedAdoption,
  { trust, snapshots }: OwnersPart,
): AdoptedStack {
  const found = new Diagnostics();
  if (!wasExported)
    found.warn(
      'heat-export-off',
      'Heat does not export the stack, so the keys of its signed URLs are not known.',
      {
        hint: 'Set "enable_stack_abandon = true" in heat.conf, and restart heat-engine.',
      },
    );
  const hint =
    'Give --config the configuration of the service, whose "service_user" must be Heat\'s trustee.';
  if (!trust)
    found.warn(
      'no-heat-trust',
      "The stack's owner has no working trust. Guests and alarms get no answer until a member of the project updates the stack.",
      { hint },
    );
  if (!snapshots && hasHadSnapshots)
    found.warn(
      'snapshots-left',
      "The stack's snapshots can be read only through its owner's trust, and are left behind.",
      { hint },
    );
  return { ...adoption, ties: lostDependencies, warnings: [...adoption.warnings, ...found.all] };
}

async function readerFor({ remotes }: Cloud, url: string | undefined): Promise<HeatReader> {
  if (url === undefined) return new HeatReader(await remotes.orchestration(undefined, undefined));
  if (!/^https?:\/\//.test(url) || !URL.canParse(url))
    fail('invalid-cloud-settings', "Heat's URL must begin with http:// or https://.");
  return new HeatReader(remotes.heatAt(url));
}

async function isAdopted({ store: { stateReader } }: Session, { id }: HeatStack): Promise<boolean> {
  return (
    (await stateReader.stack(id)) !== undefined ||
    (await stateReader.resourcesBy('physical_id', id)).some(({ record }) => !objectTypeOf(record))
  );
}

/** A session in which the administrator reads another project's objects with their own token. */
async function sessionIn(session: Session, { project }: HeatStack): Promise<Session> {
  const { identity } = session.cloud;
  const cloud = { ...session.cloud, identity: { ...identity, projectId: project ?? identity.projectId } };
  const store = session.store.inProject(await projectKeyIn(session.store.stateReader, cloud));
  return { ...session, cloud, secrets: new Secrets(), store };
}
