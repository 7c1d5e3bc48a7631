import { type PlainObject, toPlain } from '../../document/index.ts';
import type { Address, ResourceRecord } from '../../state/index.ts';
import { mergeSecrecy } from '../../template/index.ts';
import { masked, maskedEntries, type Records, typeNamed, withNames } from '../../tree/index.ts';
import { secretsIn } from '../../validate/index.ts';
import type { Session } from '../session/session.ts';
import { requireResource, storedInputs } from '../session/stored-stack.ts';
import { type EventSummary, listEvents, type ResourceSummary, summariseResource } from './inspect.ts';
import { openStack, type StackView } from './stack-view.ts';

const RECENT_EVENTS = 10;

/** It is printed as JSON, so its fields are public. Secrets are masked. */
export interface ResourceDetail extends ResourceSummary {
  /** As last applied. */
  readonly properties: PlainObject;
  /** As the cloud shows them now. One that cannot be read is null. */
  readonly attributes: PlainObject;
  readonly dependencies: readonly string[];
  readonly dependants: readonly string[];
  /** Oldest first. */
  readonly events: readonly EventSummary[];
}

export async function showResource(
  session: Session,
  name: string,
  address: Address,
): Promise<ResourceDetail> {
  const root = await openStack(session, name);
  const records = await root.records(Number.POSITIVE_INFINITY);
  const record = requireResource(records, root.root.record, address);
  // Only the whole tree has met every secret, such as one that a nested stack hides.
  await root.whole();
  // A group with no members has not shown which parts of its definition they would hide.
  const inputs = record.kind === 'stack' && (await storedInputs(session, root.root.record));
  if (inputs) secretsIn(inputs, session.secrets);
  const readings = await viewAround(root, records, record).attributes(record);
  const { secrets } = session;
  const attributes = [...readings].map(([key, { value, secret }]) => [
    key,
    toPlain(masked(value, mergeSecrecy(secret, secrets.findIn(value)))),
  ]);
  const addressesOf = (found: readonly ResourceRecord[]): string[] => [
    ...new Set(found.map((one) => one.address)),
  ];
  return {
    ...summariseResource(root, records, record),
    properties: shownProperties(session, record),
    attributes: Object.fromEntries(attributes),
    dependencies: addressesOf(ownRequirements(records, record).flatMap((key) => records.get(key) ?? [])),
    dependants: addressesOf(
      records.all.filter((other) => ownRequirements(records, other).includes(record.key)),
    ),
    events: (await listEvents(session, name))
      .filter(({ resource }) => resource === address)
      .slice(-RECENT_EVENTS),
  };
}

function viewAround(root: StackView, records: Records, record: ResourceRecord): StackView {
  const owner = records.parentOf(record);
  return (owner && viewAround(root, records, owner).nested(owner)) ?? root;
}

/** A member of a nested stack also requires all that its owner does. Those are left to the owner. */
function ownRequirements(records: Records, record: ResourceRecord): string[] {
  const inherited = records.parentOf(record)?.requires ?? [];
  return record.requires.filter((key) => !inherited.includes(key));
}

function shownProperties({ secrets }: Session, record: ResourceRecord): PlainObject {
  const { properties, names } = record;
  const type = typeNamed(record.type);
  const secrecy = secrets.secrecyOfDesired({ type, properties, secrecy: secrets.secrecyOf(record) });
  return Object.fromEntries(
    [...maskedEntries(properties, secrecy)].map(([key, value]) => [
      key,
      toPlain(withNames(type.properties, String(key), value, names)),
    ]),
  );
}
